"""Tracing, the passes over a trace, and its lowering to what the core runs."""
