"""The way from Python to the engine, and the watchers that stand on it."""
