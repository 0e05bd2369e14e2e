"""Delegated ops: calls into NumPy or SciPy, which are imported on first use."""
