"""Elementwise ops. Those with no options are generated, in `regular.pyx`."""
