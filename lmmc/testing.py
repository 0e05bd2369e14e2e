"""Assertions for tests, with PyTorch's interface."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import lmmc
from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.registry import checked

__all__ = ["assert_close"]
__dir__ = __all__.copy

# Relative and absolute. Other dtypes must match exactly.
_TOLERANCES = {
    lmmc.float16: (1e-3, 1e-5),
    lmmc.bfloat16: (1.6e-2, 1e-5),
    lmmc.float32: (1.3e-6, 1e-5),
    lmmc.float64: (1e-7, 1e-7),
    lmmc.complex64: (1.3e-6, 1e-5),
    lmmc.complex128: (1e-7, 1e-7),
}


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_nested(value: Any) -> bool:
    return isinstance(value, lmmc.Tensor) and value.is_nested


def _pairs(actual: Any, expected: Any, path: str) -> Iterator[tuple[Any, Any, str]]:
    """The matching leaves of two nests of sequences and mappings, and the way to each."""
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        keys, their_keys = list(actual), list(expected)
        if actual.keys() != expected.keys():
            raise AssertionError(f"The keys differ{_at(path)}: {keys} and {their_keys}")
    elif all(map(_is_sequence, (actual, expected))) or all(map(_is_nested, (actual, expected))):
        keys = list(range(len(actual)))
        if len(actual) != len(expected):
            raise AssertionError(f"The lengths differ{_at(path)}: {len(keys)} and {len(expected)}")
    else:
        if _is_nested(actual) or _is_nested(expected):
            raise AssertionError(f"Only one is a nested tensor{_at(path)}")
        yield actual, expected, path
        return
    for key in keys:
        yield from _pairs(actual[key], expected[key], f"{path}[{key!r}]")


def _at(path: str) -> str:
    return f" at {path}" if path else ""


def _as_tensor(value: Any) -> lmmc.Tensor:
    for kind in (bool, int, float, complex):
        if isinstance(value, kind):
            return lmmc.tensor(value, dtype=kind)
    if not hasattr(value, "dtype"):
        raise wrong_type("assert_close", "tensors, arrays or numbers", value)
    return value if isinstance(value, lmmc.Tensor) else lmmc.as_tensor(value)


def _stored_values(actual: lmmc.Tensor, expected: lmmc.Tensor) -> list[lmmc.Tensor]:
    """Of two sparse tensors, at each position that either stores. Others are compared densely."""
    if lmmc.strided in (actual.layout, expected.layout):
        return [actual.to_dense(), expected.to_dense()]
    pair = [x.to_sparse(x.ndim) for x in (actual, expected)]
    either = pair[0].bool() + pair[1].bool()
    return [x.sparse_mask(either).values() for x in pair]


def _describe_values(actual: lmmc.Tensor, expected: lmmc.Tensor, close: lmmc.Tensor) -> str:
    wide = lmmc.complex128 if actual.is_complex() else lmmc.float64
    actual, expected, close = (x.rename(None) for x in (actual, expected, close))
    places = (~close).nonzero()
    ours, theirs = actual[~close], expected[~close]
    gaps = (ours.to(wide) - theirs.to(wide)).abs()
    worst = int(gaps.argmax())
    return (
        f"{len(places)} of {close.numel()} elements differ. The greatest difference is "
        f"{gaps.item(worst):.6g} at index {tuple(places[worst].tolist())}: "
        f"{ours.item(worst)} against the expected {theirs.item(worst)}"
    )


def _find_fault(
    actual: lmmc.Tensor,
    expected: lmmc.Tensor,
    aspects: list[str],
    tolerances: tuple[float, float] | None,
    equal_nan: bool,
) -> str | None:
    for aspect in aspects:
        ours, theirs = (
            t.stride() if aspect == "stride" else getattr(t, aspect) for t in (actual, expected)
        )
        if ours != theirs:
            return f"The {aspect}s differ: {ours} and {theirs}"
    if actual.is_meta or expected.is_meta:  # as in PyTorch, there is nothing more to compare
        return None
    actual, expected = (x.dequantize() if x.is_quantized else x for x in (actual, expected))
    defaults = [_TOLERANCES.get(tensor.dtype, (0, 0)) for tensor in (actual, expected)]
    rtol, atol = tolerances or map(max, *defaults)
    common = lmmc.promote_types(actual.dtype, expected.dtype)
    device = actual.device if actual.device == expected.device else "cpu"
    actual, expected = actual.to(device, common), expected.to(device, common)
    if actual.layout.name.startswith("sparse") or expected.layout.name.startswith("sparse"):
        actual, expected = _stored_values(actual, expected)
    close = lmmc.isclose(actual, expected, rtol, atol, equal_nan)
    if rtol == atol == 0:  # large integers that differ can round to the same float
        close &= (actual == expected) | actual.isnan()
    if close.all():
        return None
    return f"{_describe_values(actual, expected, close)} (rtol={rtol}, atol={atol})"


@checked
def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises AssertionError unless |actual - expected| <= atol + rtol * |expected| everywhere.

    They may be tensors, arrays, numbers, or sequences and mappings of those. The default
    tolerances follow from the dtype. Sparse tensors are compared by what they stand for, and a
    nested tensor matches only another.
    """
    if (rtol is None) != (atol is None):
        raise invalid("assert_close: give both rtol and atol, or neither")
    tolerances = None if rtol is None or atol is None else (rtol, atol)
    wanted = {"shape": True, "device": check_device, "dtype": check_dtype, "stride": check_stride}
    wanted["layout"] = check_layout
    aspects = [aspect for aspect, is_wanted in wanted.items() if is_wanted]
    try:
        for ours, theirs, path in _pairs(actual, expected, ""):
            if not allow_subclasses and type(ours) is not type(theirs):
                raise wrong_type("assert_close", type(theirs).__name__, ours)
            if ours is None and theirs is None:
                continue
            fault = _find_fault(
                _as_tensor(ours),
                _as_tensor(theirs),
                aspects,
                tolerances,
                equal_nan,
            )
            if fault:
                raise AssertionError(fault + _at(path))
    except AssertionError as failure:
        if msg is not None:
            failure.args = (msg(str(failure)) if callable(msg) else msg,)
        raise
