"""Convolution, pooling, resampling and the other ops on signals, images and volumes."""
