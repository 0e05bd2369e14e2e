"""What a tensor is, and what it holds."""
