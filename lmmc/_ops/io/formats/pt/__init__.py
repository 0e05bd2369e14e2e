"""PyTorch's checkpoints: a pickle, whose tensors are views of storages that lie beside it."""
