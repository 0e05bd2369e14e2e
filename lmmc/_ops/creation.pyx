"""New tensors: from data, constant, or evenly spaced."""
from libc.math cimport ceil, isfinite
from libc.stdint cimport int64_t, uint64_t

from lmmc._core.api cimport *
from lmmc._core.dtypes cimport Scalar, convert, kind_of, size_of
from lmmc._core.native cimport KIND_BOOL
from lmmc._tensor cimport construction
from lmmc._tensor.arguments cimport *
from lmmc._tensor.dispatch cimport allocate, allocate_like, assign
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.numbers cimport builtin_number, default_dtype, is_numpy_scalar, write_number
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import error, invalid
from lmmc._ops.registry import function


cdef enum:
    BLOCK = 512  # elements of a sequence worked out in 64 bits, then converted together


cdef inline Tensor sized(const char *op, size, tuple sizes, lmmc_dtype_t dtype, device,
                         bint zeroed):
    cdef Ints dims
    if device is not None:
        check_device(device)
    parse_sizes(op, size, sizes, &dims)
    return allocate(op, dtype, as_dims(&dims), zeroed)


cdef Tensor shaped_like(Tensor input, dtype, device, memory_format):
    check_device(device)
    return allocate_like(input, parse_dtype(dtype, LMMC_DTYPE_NONE),
                         keeps_order(memory_format, True))


cdef object plain_number(value):
    """The Python number that a 0-d tensor or a NumPy scalar stands for."""
    if isinstance(value, Tensor):
        return value.item()
    if is_numpy_scalar(value):
        return builtin_number("tensor", value)
    default_dtype(value)
    return value


@function
def tensor(data: Any, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """A copy of a number, an array or nested sequences. Python floats give float32."""
    check_device(device)
    return construction.copy_of(data, parse_dtype(dtype, LMMC_DTYPE_NONE))


@function
def as_tensor(data: Any, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """As `tensor`, but it shares the data's memory where dtype and alignment allow."""
    check_device(device)
    return construction.as_tensor(data, parse_dtype(dtype, LMMC_DTYPE_NONE))


@function
def empty(size: Sizes, *sizes: int, dtype: DType | None = None,
          device: Device | None = None) -> Tensor:
    """A tensor of uninitialised elements."""
    return sized("empty", size, sizes, parse_dtype(dtype, LMMC_FLOAT32), device, False)


@function
def zeros(size: Sizes, *sizes: int, dtype: DType | None = None,
          device: Device | None = None) -> Tensor:
    """A tensor of zeros."""
    return sized("zeros", size, sizes, parse_dtype(dtype, LMMC_FLOAT32), device, True)


@function
def ones(size: Sizes, *sizes: int, dtype: DType | None = None,
         device: Device | None = None) -> Tensor:
    """A tensor of ones."""
    return assign(sized("ones", size, sizes, parse_dtype(dtype, LMMC_FLOAT32), device, False), 1)


@function
def full(size: Sizes, fill_value: Number | Tensor, *, dtype: DType | None = None,
         device: Device | None = None) -> Tensor:
    """A tensor of one value, whose type gives the default dtype."""
    fill_value = plain_number(fill_value)
    cdef lmmc_dtype_t code = parse_dtype(dtype, default_dtype(fill_value))
    return assign(sized("full", size, (), code, device, False), fill_value)


@function
def empty_like(Tensor input not None, *, dtype: DType | None = None, device: Device | None = None,
               memory_format: memory_format | None = None) -> Tensor:
    """`empty`, with the input's shape, dtype and order in memory."""
    return shaped_like(input, dtype, device, memory_format)


@function
def zeros_like(Tensor input not None, *, dtype: DType | None = None, device: Device | None = None,
               memory_format: memory_format | None = None) -> Tensor:
    """`zeros`, with the input's shape, dtype and order in memory."""
    return assign(shaped_like(input, dtype, device, memory_format), 0)


@function
def ones_like(Tensor input not None, *, dtype: DType | None = None, device: Device | None = None,
              memory_format: memory_format | None = None) -> Tensor:
    """`ones`, with the input's shape, dtype and order in memory."""
    return assign(shaped_like(input, dtype, device, memory_format), 1)


@function
def full_like(Tensor input not None, fill_value: Number | Tensor, *, dtype: DType | None = None,
              device: Device | None = None, memory_format: memory_format | None = None) -> Tensor:
    """`full`, with the input's shape, dtype and order in memory."""
    return assign(shaped_like(input, dtype, device, memory_format), plain_number(fill_value))


@function
def eye(n: int, m: int | None = None, *, dtype: DType | None = None,
        device: Device | None = None) -> Tensor:
    """An `n` by `m` matrix with ones on its diagonal; square by default."""
    cdef Tensor result = sized("eye", (n, n if m is None else m), (),
                               parse_dtype(dtype, LMMC_FLOAT32), device, True)
    cdef int64_t *dims = result.descriptor.dims
    assign(result.as_strided((min(dims[0], dims[1]),), (dims[1] + 1,)), 1)
    return result


# Element i is start + i * step, up to `turn`. From there it counts back from `end`, so that both
# ends are exact. `source` says which field of each Scalar is in use.
ctypedef struct Sequence:
    lmmc_dtype_t source
    Scalar start, step, end
    int64_t turn


cdef void fill_sequence(const Sequence *sequence, const lmmc_tensor_t *out) noexcept nogil:
    cdef Scalar block[BLOCK]
    cdef double *reals = <double *>block
    cdef const Scalar *origin
    cdef int64_t i, steps, count, done = 0, total = out.dims[0]
    while done < total:
        count = min(BLOCK, (sequence.turn if done < sequence.turn else total) - done)
        origin = &sequence.start if done < sequence.turn else &sequence.end
        steps = done if done < sequence.turn else done - (total - 1)
        if sequence.source == LMMC_FLOAT64:
            for i in range(count):
                reals[i] = origin.real + (steps + i) * sequence.step.real
        elif sequence.source == LMMC_COMPLEX128:
            for i in range(count):
                block[i].pair.real = origin.pair.real + (steps + i) * sequence.step.pair.real
                block[i].pair.imag = origin.pair.imag + (steps + i) * sequence.step.pair.imag
        else:
            for i in range(count):
                (<uint64_t *>block)[i] = (origin.unsigned_integer
                                          + (steps + i) * sequence.step.unsigned_integer)
        convert(<char *>out.data + done * size_of(out.dtype), out.dtype, block, sequence.source,
                count)
        done += count


cdef Tensor make_sequence(const char *op, const Sequence *sequence, count, lmmc_dtype_t dtype):
    cdef Tensor result = sized(op, count, (), dtype, None, False)
    if kind_of(dtype) == KIND_BOOL:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"{op.decode()}: not defined for bool")
    with nogil:
        fill_sequence(sequence, &result.descriptor)
    return result


@function
def arange(start: Any = None, end: Any = None, step: Any = 1, *, dtype: DType | None = None,
           device: Device | None = None) -> Tensor:
    """The numbers from `start` up to but not including `end`, `step` apart; or `arange(end)`."""
    cdef Sequence sequence
    cdef Scalar unused
    check_device(device)
    if end is None or start is None:
        start, end = 0, start if end is None else end
    start, end, step = plain_number(start), plain_number(end), plain_number(step)
    is_whole = isinstance(start, int) and isinstance(end, int) and isinstance(step, int)
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_INT64 if is_whole else LMMC_FLOAT32)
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
    sequence.turn = parse_int("arange", count)
    return make_sequence("arange", &sequence, count, code)


@function
def linspace(start: Any, end: Any, steps: int, *, dtype: DType | None = None,
             device: Device | None = None) -> Tensor:
    """`steps` evenly spaced numbers from `start` to `end`, both included."""
    cdef Sequence sequence
    cdef Scalar unused
    check_device(device)
    start, end = plain_number(start), plain_number(end)
    is_complex = isinstance(start, complex) or isinstance(end, complex)
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_COMPLEX64 if is_complex else LMMC_FLOAT32)
    cdef int64_t count = parse_int("linspace", steps)
    sequence.source = LMMC_COMPLEX128 if is_complex else LMMC_FLOAT64
    sequence.turn = count - count // 2
    for bound in (start, end):
        write_number("linspace", &unused, code, bound)
    intervals = max(count - 1, 1)
    write_number("linspace", &sequence.start, sequence.source, start)
    write_number("linspace", &sequence.end, sequence.source, end)
    # Halves first, since the whole distance may overflow.
    write_number("linspace", &sequence.step, sequence.source, (end / 2 - start / 2) / intervals * 2
                 if count > 2 else 0)
    return make_sequence("linspace", &sequence, count, code)
