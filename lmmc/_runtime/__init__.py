"""What the process gives the engine: threads, the CPU's features, and error messages."""
