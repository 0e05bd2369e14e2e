"""Exchange with NumPy, SciPy and other libraries."""
