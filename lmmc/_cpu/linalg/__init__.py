"""LU, Cholesky and QR factors, and what is solved with them."""
