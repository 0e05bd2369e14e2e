"""Users' own ops."""
