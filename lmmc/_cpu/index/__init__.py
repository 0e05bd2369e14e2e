"""Gathering, scattering, advanced indexing and concatenation."""
