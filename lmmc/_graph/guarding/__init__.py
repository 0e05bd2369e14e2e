"""Watching the Python code of a trace, to learn when its graph may be used again."""
