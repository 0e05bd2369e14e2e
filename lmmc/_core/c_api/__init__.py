"""The C functions that compute. Each describes a call, and hands it to the engine."""
