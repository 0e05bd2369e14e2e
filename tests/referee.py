"""Makes one call in PyTorch and in lmmc, and judges whether they agree."""

import contextlib
import functools
import warnings

import numpy as np
import torch

import lmmc

from op_samples.table import DIFFERENCES, Values, attr, mapped
from samples import held_as, name_of, rounded, tensor_of, values_of

# A few roundings of each dtype.
TOLERANCES = {"float16": 2**-9, "bfloat16": 2**-6, "float32": 2**-19, "float64": 2**-47}
TOLERANCES |= {"complex64": 2**-19, "complex128": 2**-47}
TYPICAL_MAGNITUDE = 8  # of samples, which sets the error where they cancel
FULL_ONLY_IN_LMMC = {torch.uint16, torch.uint32, torch.uint64}


def in_torch(value):
    if isinstance(value, Values):
        return torch.from_numpy(value.array.copy()).to(getattr(torch, value.dtype))
    return getattr(torch, value.name) if isinstance(value, attr) else value


def in_lmmc(value, rng):
    """A tensor is row-major and owns its memory, or with `rng` lies in any layout."""
    if isinstance(value, Values):
        tensor = tensor_of(value.array, value.dtype, rng)
        return tensor if rng else tensor.clone()
    return getattr(lmmc, value.name) if isinstance(value, attr) else value


@contextlib.contextmanager
def noting(*details):
    try:
        yield
    except Exception as failure:
        failure.add_note(" ".join(map(str, details)))
        raise


def leaves(value, kind):
    found = []
    mapped(found.append, value)
    return [leaf for leaf in found if isinstance(leaf, kind)]


def as_array(tensor):
    if isinstance(tensor, lmmc.Tensor):
        return values_of(tensor)
    tensor = tensor.resolve_conj().resolve_neg()
    return tensor.to(getattr(torch, held_as(name_of(tensor.dtype)))).numpy()


def widened(value, keeps_bool):
    if not isinstance(value, torch.Tensor):
        return value
    if value.dtype is torch.bool and keeps_bool:
        return value.clone()
    if value.is_complex():
        return value.to(torch.complex128, copy=True)
    return value.to(torch.float64 if value.is_floating_point() else torch.int64, copy=True)


def assert_close(ours, theirs, dtype, slack):
    tolerance = TOLERANCES.get(dtype, 0) * slack
    assert ours.shape == theirs.shape
    if not np.array_equal(ours, theirs, equal_nan=True):
        if tolerance == 0:
            np.testing.assert_array_equal(ours, theirs)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(ours, theirs, tolerance, tolerance * TYPICAL_MAGNITUDE)


def assert_same_form(ours, theirs):
    """The same structure, field names, shapes and dtypes."""
    if isinstance(theirs, torch.Tensor):
        assert isinstance(ours, lmmc.Tensor)
        assert ours.shape == theirs.shape
        assert name_of(ours.dtype) == name_of(theirs.dtype)
    elif isinstance(theirs, list | tuple):
        assert isinstance(ours, list if isinstance(theirs, list) else tuple)
        assert getattr(ours, "__match_args__", ()) == getattr(theirs, "__match_args__", ())
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_same_form(our_item, their_item)
    else:
        assert type(ours).__name__ == type(theirs).__name__


def assert_same_values(ours, theirs, slack=1):
    if isinstance(theirs, torch.Tensor | lmmc.Tensor):
        dtype = name_of(ours.dtype)
        assert_close(as_array(ours), rounded(as_array(theirs), dtype), dtype, slack)
    elif isinstance(theirs, list | tuple):
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_same_values(our_item, their_item, slack)
    elif isinstance(theirs, float | complex | int):
        np.testing.assert_array_equal(ours, theirs)
    else:
        assert str(ours).removeprefix("lmmc.") == str(theirs).removeprefix("torch.")


def attempt(form, library, arguments, options):
    """The result, or the exception."""
    try:
        with warnings.catch_warnings(action="ignore" if library is torch else "error"):
            return form(library, *arguments, **options)
    except Exception as refusal:
        return refusal


def is_refusal(outcome):
    return isinstance(outcome, Exception)


def is_excused(name, arguments, options):
    return any(when(*arguments, **options) for when in DIFFERENCES.get(name, ()))


def holds_an_int_that_wraps(arguments, options):
    """PyTorch lets a Python int wrap to fit a tensor's dtype, and lmmc refuses."""
    call = [arguments, options]
    dtypes = [tensor.dtype for tensor in leaves(call, torch.Tensor)] + leaves(call, torch.dtype)
    whole = [d for d in dtypes if not (d.is_floating_point or d.is_complex or d is torch.bool)]
    numbers = leaves(call, int)
    return any(not torch.iinfo(d).min <= n <= torch.iinfo(d).max for d in whole for n in numbers)


def assert_same_builtin(ours, theirs):
    """lmmc's exception is also the built-in that PyTorch's is, if both are for the same fault."""
    builtin = next(kind for kind in type(theirs).__mro__ if kind.__module__ == "builtins")
    # A call may be wrong in its dtype and in another way too, and either may be found first.
    if isinstance(ours, lmmc.errors.DTypeError) == ("not implemented for" in str(theirs)):
        if not isinstance(ours, builtin):
            raise AssertionError(f"lmmc raises {ours!r}, and PyTorch {theirs!r}") from ours


def judge(form, our_call, make_their_call, slack=1, canonical=None):
    """Gives both outcomes, once it has checked that they agree.

    `form(library, *arguments, **options)` makes the call. Where PyTorch lacks a dtype, or rounds
    more often than lmmc, its answer in 64 bits is the one to match.
    """

    def comparable(library, outcome, arguments):
        return canonical(library, outcome, *arguments) if canonical else outcome

    @functools.cache
    def wide():
        for keeps_bool in (True, False):  # it may be a mask, or the values themselves
            widen = functools.partial(widened, keeps_bool=keeps_bool)
            arguments, options = mapped(widen, make_their_call())
            outcome = attempt(form, torch, arguments, options)
            if not is_refusal(outcome):
                return comparable(torch, outcome, arguments)
        return outcome

    their_call = make_their_call()
    first_dtypes = {tensor.dtype for tensor in leaves(their_call[0][:1], torch.Tensor)}
    theirs, ours = attempt(form, torch, *their_call), attempt(form, lmmc, *our_call)
    if is_refusal(ours):
        if isinstance(ours, OverflowError) and holds_an_int_that_wraps(*their_call):
            return ours, theirs
        if not is_refusal(theirs):
            raise AssertionError("lmmc refuses a call that PyTorch answers") from ours
        if not isinstance(ours, lmmc.Error) and not type(ours) is type(theirs) is TypeError:
            raise AssertionError("the refusal is not an lmmc.Error") from ours
        assert_same_builtin(ours, theirs)
        if first_dtypes & FULL_ONLY_IN_LMMC:
            if isinstance(theirs, NotImplementedError) and not is_refusal(wide()):
                raise AssertionError("lmmc refuses an unsigned dtype") from ours
        return ours, theirs

    result = comparable(lmmc, ours, our_call[0])
    if is_refusal(theirs):
        if is_refusal(wide()):
            raise AssertionError("lmmc answers a call that PyTorch refuses") from theirs
        assert_same_values(result, wide(), slack)
        return ours, theirs
    # A total of uint64 is uint64 in lmmc, and int64 in PyTorch.
    if not (first_dtypes == {torch.uint64} and getattr(ours, "dtype", None) is lmmc.uint64):
        assert_same_form(ours, theirs)
    try:
        assert_same_values(result, comparable(torch, theirs, their_call[0]), slack)
    except AssertionError:
        if is_refusal(wide()):
            raise
        assert_same_values(result, wide(), slack)
    return ours, theirs


def look_up(library, name):
    return functools.reduce(
        lambda owner, part: getattr(owner, part, None), name.split("."), library
    )


def as_function(name):
    return lambda library, *arguments, **options: look_up(library, name)(*arguments, **options)


def as_method(name):
    def form(library, tensor, *arguments, **options):
        member = getattr(tensor, name)
        return member(*arguments, **options) if callable(member) else member

    return form


def forms_of(name, libraries=(torch, lmmc)):
    """Those of the function, the method and the in-place form that all the libraries have."""
    if all(callable(look_up(library, name)) for library in libraries):
        yield name, as_function(name)
    for method in (name, f"{name}_"):
        if all(hasattr(library.Tensor, method) for library in libraries):
            yield f"Tensor.{method}", as_method(method)
