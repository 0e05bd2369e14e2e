"""Compiled against eager, whose own answers the op tests hold to NumPy and PyTorch."""

import numpy as np

import lmmc

from samples import values_of


def tensors_in(value):
    if isinstance(value, lmmc.Tensor):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    is_nested = isinstance(value, tuple | list | dict)
    return [tensor for item in items for tensor in tensors_in(item)] if is_nested else []


def bits_of(tensor):
    """Every NaN counts as one: which payload an op passes on is the processor's choice."""
    values = np.array(values_of(tensor.detach()), order="C", ndmin=1)
    if values.dtype.kind in "fc":
        values = values.view(values.real.dtype)
        values[np.isnan(values)] = np.nan
    return values.tobytes()


def assert_same_bits(ours, expected):
    assert type(ours) is type(expected)
    if not tensors_in(expected):
        assert ours == expected
    for tensor, wanted in zip(tensors_in(ours), tensors_in(expected), strict=True):
        assert (tensor.dtype, tensor.shape) == (wanted.dtype, wanted.shape)
        assert tensor.requires_grad == wanted.requires_grad
        if bits_of(tensor) != bits_of(wanted):
            np.testing.assert_array_equal(values_of(tensor.detach()), values_of(wanted.detach()))
            raise AssertionError("the signs of zeros differ")


def check_compiled(function, make_arguments, runs=2):
    """Compares the results, and what became of the arguments. Gives the graph's text."""
    compiled = lmmc.compile(function)
    for _ in range(runs):
        ours, theirs = make_arguments(), make_arguments()
        assert_same_bits(compiled(*ours), function(*theirs))
        assert_same_bits(ours, theirs)
    return str(compiled.graph(*ours))


def check_saved(function, tensors, path):
    """Compares a saved graph with the function, on dense copies of the arguments."""
    ours, theirs = ([tensor.clone() for tensor in tensors] for _ in range(2))
    lmmc.save_graph(function, path, [tuple(ours)])
    results, expected = lmmc.load_graph(path)(*ours), function(*theirs)
    assert_same_bits(tensors_in(results), tensors_in(expected))
    assert_same_bits(ours, theirs)
