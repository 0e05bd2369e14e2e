"""Walking tensors, and staging their elements for the kernels."""
