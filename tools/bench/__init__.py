"""The benchmark: lmmc beside NumPy and PyTorch, in one process."""
