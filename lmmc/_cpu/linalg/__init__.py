"""The steps of LU and QR factorizations."""
