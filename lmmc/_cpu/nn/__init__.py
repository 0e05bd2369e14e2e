"""Norms, attention, embeddings and losses."""
