"""Products with a sparse matrix in compressed rows."""
