"""Tracing, the passes over a trace, and its encoding as the program that the core runs.

A trace is of memory, not of values. A symbolic tensor is an ordinary descriptor over a storage that
has an address but no memory, so every view op works on it unchanged, and is no step. A step reads
and writes views of buffers, which gives ops in place their eager meaning.

The passes move a step only past steps that cannot write what it reads. They assume that any two
inputs or captured tensors may overlap. A run gives each step to the same code as an eager op, on
operands that are laid out alike, and so gets the same bits.
"""
