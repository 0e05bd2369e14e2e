"""The layers, activations and losses of `nn.functional`."""
