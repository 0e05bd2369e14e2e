"""Running totals and softmax."""
