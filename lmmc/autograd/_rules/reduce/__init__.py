"""Gradients of reductions and scans."""
