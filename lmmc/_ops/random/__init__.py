"""Random numbers. The core draws the basic distributions, and ops shape the others from those."""
