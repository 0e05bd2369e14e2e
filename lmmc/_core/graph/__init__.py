"""Compiled graphs: the program as data, its lowering, and its run."""
