"""Sorting, ranks, sets and histograms."""
