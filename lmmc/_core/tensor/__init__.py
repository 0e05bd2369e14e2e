"""Descriptors and their memory: storage, lifetime, views, shapes, dtypes and overlap."""
