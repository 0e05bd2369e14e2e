"""Staging tensors' elements for the kernels.

A kernel sees only adjacent elements of one dtype. Anything else is first copied into a small
buffer. A kernel that took strides would need a variant for each pattern of them to stay vectorised.
Staging gives every op the transposing and converting copies at once, keeps the build short, and
makes an element's result independent of where it lies.
"""
