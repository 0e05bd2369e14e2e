"""The Tensor class, and what its operators and methods are built from."""
