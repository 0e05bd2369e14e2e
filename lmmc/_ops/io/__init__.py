"""Files, pickles and shared memory."""
