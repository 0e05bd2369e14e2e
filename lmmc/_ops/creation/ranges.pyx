"""Vectors of evenly spaced numbers."""
from libc.math cimport ceil, isfinite, isinf
from libc.math cimport pow as real_power
from libc.stdint cimport int64_t

from lmmc._core.tensor.device cimport DEVICE_META
from lmmc._core.tensor.dtypes cimport KIND_BOOL, KIND_COMPLEX, KIND_INTEGER, Scalar, kind_of
from lmmc._core.tensor.sequence cimport Sequence, fill_sequence
from lmmc._core.types cimport *
from lmmc._ops.creation.factories cimport result_device, result_dtype
from lmmc._ops.gradients cimport leaf_if
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport allocate, allocate_on, assign, on_device
from lmmc._tensor.dispatch.modes cimport default_complex, default_float
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.numbers cimport write_number
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import invalid, unsupported
from lmmc._ops._framework.checks import as_number
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function
from lmmc._tensor.device import DEVICES


cdef int refuse_bool(const char *op, lmmc_dtype_t dtype) except -1:
    if kind_of(dtype) == KIND_BOOL:
        raise unsupported(op.decode(), dtype_object(dtype))
    return 0


cdef Tensor make_sequence(const char *op, const Sequence *sequence, int64_t count,
                          lmmc_device_t device, lmmc_dtype_t dtype):
    refuse_bool(op, dtype)
    if device == DEVICE_META:
        return allocate_on(op, device, dtype, lmmc_dims(&count, 1), False)
    cdef Tensor result = allocate(op, dtype, lmmc_dims(&count, 1), False)
    with nogil:
        fill_sequence(sequence, &result.descriptor)
    return on_device(result, device)


@function
def arange(start: Any = None, end: Any = None, step: Any = 1, *, out: Tensor | None = None,
           dtype: DType | None = None, device: Device | None = None,
           requires_grad: bool = False) -> Tensor:
    """The numbers from `start` up to but not including `end`, `step` apart; or `arange(end)`."""
    cdef Sequence sequence
    cdef Scalar unused
    cdef lmmc_device_t place = result_device(device, out)
    if end is None or start is None:
        start, end = 0, start if end is None else end
    start, end = as_number("arange", start), as_number("arange", end)
    step = as_number("arange", step)
    is_whole = isinstance(start, int) and isinstance(end, int) and isinstance(step, int)
    cdef lmmc_dtype_t code = result_dtype("arange", dtype, out,
                                          LMMC_INT64 if is_whole else default_float())
    if not is_whole:
        sequence.source = LMMC_FLOAT64
        write_number("arange", &sequence.start, LMMC_FLOAT64, start)
        write_number("arange", &sequence.end, LMMC_FLOAT64, end)
        write_number("arange", &sequence.step, LMMC_FLOAT64, step)
    leads_away = end < start if step > 0 else end > start
    if step == 0 or leads_away or not (is_whole or isfinite((end - start) / step)):
        raise invalid(f"arange: steps of {step} do not lead from {start} to {end}")
    if is_whole:
        count = -((start - end) // step)
        last = start + max(count - 1, 0) * step
        sequence.source = LMMC_UINT64 if min(start, last) >= 0 else LMMC_INT64
        for bound in (start, last):
            write_number("arange", &unused, sequence.source, bound)
            write_number("arange", &unused, code, bound)
        sequence.start.unsigned_integer = start & 0xFFFFFFFFFFFFFFFF
        sequence.step.unsigned_integer = step & 0xFFFFFFFFFFFFFFFF
    else:
        count = int(<object>ceil((end - start) / step))
        for bound in (start, start + max(count - 1, 0) * step):
            write_number("arange", &unused, code, bound)
    sequence.turn = parse_int("arange", count)
    result = deliver("arange", make_sequence("arange", &sequence, sequence.turn, place, code), out)
    return leaf_if(requires_grad, result)


cdef inline lmmc_dtype_t dtype_between(start, end) noexcept:
    is_complex = isinstance(start, complex) or isinstance(end, complex)
    return default_complex() if is_complex else default_float()


cdef bint is_infinite(number) except -1:
    return isinf(number.real) or isinf(number.imag)


cdef Tensor evenly_spaced(const char *op, start, end, int64_t count, lmmc_device_t device,
                          lmmc_dtype_t dtype):
    cdef Sequence sequence
    cdef Scalar unused
    sequence.source = (LMMC_COMPLEX128 if kind_of(dtype_between(start, end)) == KIND_COMPLEX
                       else LMMC_FLOAT64)
    sequence.turn = count - count // 2
    for bound in (start, end):
        write_number(op, &unused, dtype, bound)
    write_number(op, &sequence.start, sequence.source, start)
    write_number(op, &sequence.end, sequence.source, end)
    if count > 0 and is_infinite(start) != is_infinite(end):  # so is all but the other end
        result = assign(allocate_on(op, device, dtype, lmmc_dims(&count, 1), False), start + end)
        result[-1], result[0] = end, start
        return result
    # Halves first, since the whole distance may overflow.
    write_number(op, &sequence.step, sequence.source,
                 (end / 2 - start / 2) / (count - 1) * 2 if count > 2 else 0)
    return make_sequence(op, &sequence, count, device, dtype)


cdef Tensor whole_spaced(start, end, int64_t count, device, lmmc_dtype_t dtype):
    """Between ints that a double may not hold. Like a conversion, it rounds toward zero."""
    cdef Scalar unused
    for bound in (start, end):
        write_number("linspace", &unused, dtype, bound)
    gaps = max(count - 1, 1)
    step, rest = divmod(end - start, gaps)
    places = arange(count, device=device)
    parts = places * rest
    # These wrap round as uint64 would, and so are right in either dtype.
    floors = (places * wrapped(step) + wrapped(start) + parts // gaps).to(dtype_object(dtype))
    return floors.add_((floors < 0) & (parts % gaps != 0))


cdef object wrapped(number):
    return <int64_t><uint64_t>(number & 0xFFFFFFFFFFFFFFFF)


@function
def linspace(start: Any, end: Any, steps: int, *, out: Tensor | None = None,
             dtype: DType | None = None, device: Device | None = None,
             requires_grad: bool = False) -> Tensor:
    """`steps` evenly spaced numbers from `start` to `end`, both included."""
    cdef lmmc_device_t place = result_device(device, out)
    start, end = as_number("linspace", start), as_number("linspace", end)
    cdef lmmc_dtype_t code = result_dtype("linspace", dtype, out, dtype_between(start, end))
    cdef int64_t count = parse_int("linspace", steps)
    if (code in (LMMC_INT64, LMMC_UINT64) and type(start) is type(end) is int and count > 0
            and max(abs(start), abs(end)) >> 53):
        result = whole_spaced(start, end, count, DEVICES[<int>place], code)
    else:
        result = evenly_spaced("linspace", start, end, count, place, code)
    return leaf_if(requires_grad, deliver("linspace", result, out))


@function
def logspace(start: Any, end: Any, steps: int, base: float = 10.0, *, out: Tensor | None = None,
             dtype: DType | None = None, device: Device | None = None,
             requires_grad: bool = False) -> Tensor:
    """`base` to the powers in `linspace(start, end, steps)`, worked out in double precision."""
    cdef lmmc_device_t place = result_device(device, out)
    start, end = as_number("logspace", start), as_number("logspace", end)
    cdef lmmc_dtype_t code = result_dtype("logspace", dtype, out, dtype_between(start, end))
    refuse_bool("logspace", code)
    exponents = evenly_spaced("logspace", start, end, parse_int("logspace", steps), place,
                              LMMC_COMPLEX128 if kind_of(code) == KIND_COMPLEX else LMMC_FLOAT64)
    powers = as_number("logspace", base) ** exponents
    cdef Scalar unused
    if kind_of(code) == KIND_INTEGER and powers.numel():
        for bound in (start, end)[:powers.numel()]:
            write_number("logspace", &unused, code, real_power(as_number("logspace", base), bound))
    return leaf_if(requires_grad, deliver("logspace", powers.to(dtype_object(code)), out))
