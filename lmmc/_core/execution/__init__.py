"""Carries out what was inferred: checks the output, settles overlap, and calls the backend."""
