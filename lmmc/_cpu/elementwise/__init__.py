"""Elementwise ops and copies, alone or fused into chains."""
