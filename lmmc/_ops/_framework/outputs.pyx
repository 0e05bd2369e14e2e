"""`out=` and in-place forms, for the ops that compute their result first and then store it."""
from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport check_output_fits
from lmmc._core.tensor.device cimport goes_to, refuse_devices
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of
from lmmc._core.tensor.shape cimport has_shape, numel
from lmmc._core.tensor.storage cimport mark_written
from lmmc._tensor.dispatch.calls cimport allocate_for, assign
from lmmc._tensor.dispatch.watching cimport differentiator, marks_of, watcher_for
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, take_over

from lmmc._errors import error, wrong_type


cdef bint needs_resizing(str op, Tensor result, out, bint may_resize) except -1:
    """Refuses an output that cannot take the result."""
    if not isinstance(out, Tensor):
        raise wrong_type(op, "a Tensor as out", out)
    name = op.encode()
    cdef lmmc_tensor_t *target = live(name, <Tensor>out)
    cdef lmmc_tensor_t *given = live(name, result)
    if not goes_to(given, target.device):
        check(refuse_devices(name, given.device, target.device))
    cdef bint resizes = (may_resize and numel(target) == 0
                         and not has_shape(target, given.ndim, given.dims))
    check(check_output_fits(name, given.dtype, lmmc_tensor_shape(target if resizes else given),
                            target))
    return resizes


cdef int check_watcher_allows(str op, Tensor out) except -1:
    cdef int marks = marks_of(&out.descriptor)
    if marks and watcher_for(op.encode(), marks) is differentiator:
        (<object>differentiator).check_write(op, out)
    return 0


cdef Tensor store(str op, Tensor result, out):
    if needs_resizing(op, result, out, True):
        dims = lmmc_dims(result.descriptor.dims, result.descriptor.ndim)
        take_over(out, allocate_for(op.encode(), out, dims))
    return assign(out, result)


def deliver(op: str, Tensor result not None, out: Tensor | None) -> Tensor:
    """The result, or `out` with the result in it."""
    return result if out is None else store(op, result, out)


def deliver_all(op: str, results: Any, out: Any) -> Any:
    """`deliver` for a tuple of results. Every output is checked before the first is written."""
    if out is None:
        return results
    if not isinstance(out, (tuple, list)) or len(out) != len(results):
        raise wrong_type(op, f"a tuple of {len(results)} tensors as out", out)
    for result, target in zip(results, out):
        needs_resizing(op, result, target, True)
        check_watcher_allows(op, target)
        is_exact = kind_of((<Tensor>result).descriptor.dtype) == KIND_INTEGER
        if is_exact and result.dtype != target.dtype:  # a narrower one would wrap indices
            raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                        f"{op}: an output must be {result.dtype}, not {target.dtype}")
    return type(results)([store(op, result, target) for result, target in zip(results, out)])


def write_back(op: str, target: Tensor, Tensor result not None) -> Tensor:
    """Stores the result of an in-place op, whose target never changes shape."""
    needs_resizing(op, result, target, False)
    return assign(target, result)


def count_as_written(Tensor tensor not None) -> None:
    """For a write that may not have passed through the engine."""
    mark_written(live("write", tensor))


def in_place_form(compute: Any) -> Any:
    """The method that writes what `compute` gives back to its first argument."""
    name = f"{compute.__name__}_"

    def in_place(Tensor input not None, *arguments, **options):
        if "out" in options:
            raise error(LMMC_STATUS_WRONG_TYPE, f"{name}: an in-place form takes no out")
        return write_back(name, input, compute(input, *arguments, **options))

    in_place.__doc__ = f"`{compute.__name__}`, in place."
    return in_place
