"""Ranking, searching and counting."""
from libc.math cimport INFINITY, NAN, ldexp, nextafter
from libc.stdint cimport INT64_MAX, INT64_MIN, UINT64_MAX, int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, KIND_INTEGER, is_signed, kind_of, size_of
from lmmc._core.tensor.shape cimport numel
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.construction cimport as_tensor
from lmmc._tensor.dispatch.calls cimport copy, dispatch, dispatch_for_both, start
from lmmc._tensor.numbers cimport builtin_number, is_number, is_numpy_scalar
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, invalid, mismatch, unsupported, wrong_type
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function, function_and_method
from lmmc._ops._framework.results import named_result
from lmmc._tensor import dtypes

cdef object Sorted = named_result("sort", "values indices")
cdef object TopK = named_result("topk", "values indices")
cdef object KthValue = named_result("kthvalue", "values indices")
cdef object Median = named_result("median", "values indices")
cdef object NanMedian = named_result("nanmedian", "values indices")
cdef object Mode = named_result("mode", "values indices")
cdef dict UNSIGNED = {1: dtypes.uint8, 2: dtypes.uint16, 4: dtypes.uint32, 8: dtypes.uint64}


cdef int start_ranking(Call *call, lmmc_op_t op, Tensor input, dim, k, bint descending) except -1:
    start(call, op)
    call.attrs.sort.axis = parse_int(lmmc_op_name(op), dim)
    call.attrs.sort.k, call.attrs.sort.descending = parse_int(lmmc_op_name(op), k), descending
    call.inputs[0] = &input.descriptor
    return 0


cdef tuple ranked(lmmc_op_t op, Tensor input, dim, k, bint descending):
    """The values and the indices."""
    cdef Call call
    start_ranking(&call, op, input, dim, k, descending)
    indices, values = dispatch_for_both(&call, input)
    return values, indices


cdef Tensor sorted_places(Tensor sequence, Tensor values, bint right):
    cdef Call call
    start(&call, LMMC_OP_SEARCHSORTED)
    call.inputs[0], call.inputs[1] = &sequence.descriptor, &values.descriptor
    call.attrs.sort.right = right
    return dispatch(&call, sequence, None)


cdef Tensor count_bins(Tensor input, Tensor weights, int64_t bins):
    cdef Call call
    start(&call, LMMC_OP_BINCOUNT if weights is None else LMMC_OP_WEIGHTED_BINCOUNT)
    call.inputs[0], call.attrs.sort.bins = &input.descriptor, bins
    if weights is not None:
        call.inputs[1] = &weights.descriptor
    return dispatch(&call, input, None)


cdef object as_result(result_type, tuple pair, out):
    result = result_type(pair)
    return result if out is None else deliver_all(result_type.__name__, result, out)


cdef object statistic(lmmc_op_t op, result_type, Tensor input, k, dim, bint keepdim, out):
    values, indices = pair = ranked(op, input, dim, k, False)
    if not keepdim:
        pair = values.squeeze(dim), indices.squeeze(dim)
    return as_result(result_type, pair, out)


cdef object middle(lmmc_op_t op, result_type, Tensor input, dim, bint keepdim, out):
    if dim is not None:
        return statistic(op, result_type, input, 0, dim, keepdim, out)
    flat = input.reshape(-1)
    if numel(&input.descriptor) == 0 and kind_of(input.descriptor.dtype) == KIND_FLOAT:
        flat = flat.sum(0, True) + NAN
    value = ranked(op, flat, 0, 0, False)[0].squeeze(0)
    if value.requires_grad:  # with no index to point to one of them, its equals share the gradient
        value = flat.where(flat.isclose(value, 0, 0, True), -INFINITY).amax()
    return value if out is None else deliver(result_type.__name__, value, out)


@function_and_method
def sort(Tensor input not None, dim: int = -1, descending: bool = False, *,
         stable: bool | None = False, out: Any = None) -> Any:
    """`(values, indices)` in order along an axis. It is always stable, and NaN is the greatest."""
    return as_result(Sorted, ranked(LMMC_OP_ARGSORT, input, dim, 0, descending), out)


@function_and_method
def argsort(Tensor input not None, dim: int = -1, descending: bool = False, *,
            stable: bool = False, Tensor out: Tensor | None = None) -> Tensor:
    """The indices that `sort` gives."""
    cdef Call call
    start_ranking(&call, LMMC_OP_ARGSORT, input, dim, 0, descending)
    indices = dispatch(&call, input, None)
    return indices if out is None else deliver_all("argsort", (indices,), (out,))[0]


@function_and_method
def msort(Tensor input not None, *, Tensor out: Tensor | None = None) -> Tensor:
    """The values in order along the first axis."""
    return deliver("msort", ranked(LMMC_OP_ARGSORT, input, 0, 0, False)[0], out)


@function_and_method
def topk(Tensor input not None, k: int, dim: int = -1, largest: bool = True, sorted: bool = True, *,
         out: Any = None) -> Any:
    """`(values, indices)` of the `k` greatest or least along an axis, always as `sort` has them."""
    return as_result(TopK, ranked(LMMC_OP_TOPK, input, dim, k, largest), out)


@function_and_method
def kthvalue(Tensor input not None, k: int, dim: int = -1, keepdim: bool = False, *,
             out: Any = None) -> Any:
    """`(values, indices)` of the `k`-th least along an axis, counting from 1."""
    return statistic(LMMC_OP_KTHVALUE, KthValue, input, k, dim, keepdim, out)


@function_and_method
def median(Tensor input not None, dim: int | None = None, keepdim: bool = False, *,
           out: Any = None) -> Any:
    """The lower median, or NaN if there is one; along an axis, `(values, indices)`."""
    return middle(LMMC_OP_MEDIAN, Median, input, dim, keepdim, out)


@function_and_method
def nanmedian(Tensor input not None, dim: int | None = None, keepdim: bool = False, *,
              out: Any = None) -> Any:
    """`median` of the elements that are not NaN."""
    return middle(LMMC_OP_NANMEDIAN, NanMedian, input, dim, keepdim, out)


@function_and_method
def mode(Tensor input not None, dim: int = -1, keepdim: bool = False, *, out: Any = None) -> Any:
    """`(values, indices)` of the commonest along an axis: the least such, where it last occurs."""
    return statistic(LMMC_OP_MODE, Mode, input, 0, dim, keepdim, out)


cdef Tensor among_integers(number):
    if not INT64_MIN <= number <= UINT64_MAX:  # NaN too, which is the greatest
        return as_tensor(-INFINITY if number < 0 else INFINITY, LMMC_FLOAT64)
    if number % 1:  # so it is small, and rounding cannot carry an integer past it
        return as_tensor(number, LMMC_FLOAT64)
    return as_tensor(int(number), LMMC_UINT64 if number > INT64_MAX else LMMC_INT64)


cdef Tensor among_floats(integer, bint right):
    """Rounds to the side on which the search passes the same elements."""
    rounded = as_tensor(integer, LMMC_FLOAT64).item()
    if rounded > integer if right else rounded < integer:
        rounded = nextafter(rounded, -INFINITY if right else INFINITY)
    return as_tensor(rounded, LMMC_FLOAT64)


cdef Tensor value_to_find(str op, value, Tensor sequence, bint right):
    """As in a comparison, a number is exact, unless it is a float that meets floats."""
    if isinstance(value, Tensor):
        return value
    if not is_number(value):
        raise wrong_type(op, "a Tensor or a number", value)
    number = builtin_number(op.encode(), value) if is_numpy_scalar(value) else value
    cdef lmmc_dtype_t dtype = sequence.descriptor.dtype
    if isinstance(number, complex):
        raise unsupported(op, "a complex number")
    if kind_of(dtype) != KIND_FLOAT:
        return among_integers(number)
    return as_tensor(number, dtype) if isinstance(number, float) else among_floats(number, right)


cdef inline bint is_signed_integer(Tensor x) noexcept:
    return kind_of(x.descriptor.dtype) == KIND_INTEGER and is_signed(x.descriptor.dtype)


cdef inline bint is_wide_integer(Tensor x) noexcept:
    return kind_of(x.descriptor.dtype) == KIND_INTEGER and size_of(x.descriptor.dtype) >= 4


cdef double past_the_end(Tensor integers) noexcept:
    return ldexp(1, 8 * size_of(integers.descriptor.dtype) - is_signed_integer(integers))


cdef Tensor floats_among_integers(Tensor sequence, Tensor values, bint right):
    """The integer next to each float stands for it, unless the dtype has none that far out."""
    cdef double end = past_the_end(sequence), least = -end if is_signed_integer(sequence) else 0
    values = copy(values, LMMC_FLOAT64, True)
    whole = values.floor() if right else values.ceil()
    places = find_places(sequence, whole.to(sequence.dtype), right) * (whole >= least)
    return places.where(whole < end, sequence.shape[-1])  # NaN is the greatest


cdef Tensor integers_among_floats(Tensor sequence, Tensor values, bint right):
    """Where float64 rounds a value, a float that equals the result lies to one side of it."""
    rounded = copy(values, LMMC_FLOAT64, True)
    restored = rounded.to(values.dtype)  # this saturates, so it hides a step past the dtype's end
    if right:
        strays = (restored > values) | (rounded >= past_the_end(values))
    else:
        strays = restored < values
    beside = rounded.nextafter(as_tensor(-INFINITY if right else INFINITY, LMMC_FLOAT64))
    return find_places(sequence, beside.where(strays, rounded), right)


cdef Tensor find_places(Tensor sequence, Tensor values, bint right):
    """Exact, even for dtypes that would promote to a float too narrow for one of them."""
    if is_wide_integer(sequence) and kind_of(values.descriptor.dtype) == KIND_FLOAT:
        return floats_among_integers(sequence, values, right)
    if is_wide_integer(values) and kind_of(sequence.descriptor.dtype) == KIND_FLOAT:
        return integers_among_floats(sequence, values, right)
    if sequence.descriptor.dtype == LMMC_UINT64 and is_signed_integer(values):
        return find_places(sequence, copy(values, LMMC_UINT64, True), right) * (values >= 0)
    if values.descriptor.dtype == LMMC_UINT64 and is_signed_integer(sequence):
        places = find_places(sequence, copy(values, LMMC_INT64, True), right)
        return places.where(values <= INT64_MAX, sequence.shape[-1])
    return sorted_places(sequence, values, right)


cdef Tensor search(str op, Tensor sequence, input, bint out_int32, bint right, Tensor out):
    places = find_places(sequence, value_to_find(op, input, sequence, right), right)
    if out_int32:
        if sequence.shape[-1] >> 31:
            raise error(LMMC_STATUS_OUT_OF_RANGE,
                        f"{op}: places in shape {tuple(sequence.shape)} do not fit in int32")
        places = copy(places, LMMC_INT32, True)
    return places if out is None else deliver_all(op, (places,), (out,))[0]


@function
def searchsorted(Tensor sorted_sequence not None, input: Tensor | Number, *,
                 out_int32: bool = False, right: bool = False, side: str | None = None,
                 Tensor sorter: Tensor | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """Where each value would go in a sorted row: before its equals, or on the right after them."""
    if side is not None:
        if side != "right" and (side != "left" or right):
            raise invalid(f"searchsorted: side must be 'right', or 'left' without right=True, "
                          f"not {side!r}")
        right = side == "right"
    if sorter is not None:
        if sorter.shape != sorted_sequence.shape:
            raise mismatch(f"searchsorted: the sorter has shape {tuple(sorter.shape)}, "
                           f"not {tuple(sorted_sequence.shape)}")
        sorted_sequence = sorted_sequence.gather(-1, sorter)
    return search("searchsorted", sorted_sequence, input, out_int32, right, out)


@function
def bucketize(input: Tensor | Number, Tensor boundaries not None, *, out_int32: bool = False,
              right: bool = False, Tensor out: Tensor | None = None) -> Tensor:
    """`searchsorted` in a vector of boundaries."""
    if live("bucketize", boundaries).ndim != 1:
        raise mismatch(f"bucketize: the boundaries have shape {tuple(boundaries.shape)}, "
                       f"but must be a vector")
    return search("bucketize", boundaries, input, out_int32, right, out)


cdef int64_t bins_named(Tensor numbers) except -1:
    """Read as unsigned, a negative number is greater than any other, so one pass finds either."""
    if kind_of(live("bincount", numbers).dtype) != KIND_INTEGER:
        raise unsupported("bincount", numbers.dtype)
    if numel(&numbers.descriptor) == 0:
        return 0
    size = numbers.itemsize
    greatest = numbers.view(UNSIGNED[size]).amax().item()
    if is_signed_integer(numbers) and greatest >> (8 * size - 1):
        raise invalid(f"bincount: {greatest - (1 << 8 * size)} is negative")
    if greatest >= INT64_MAX:
        raise error(LMMC_STATUS_OUT_OF_RANGE, f"bincount: there cannot be {greatest + 1} bins")
    return greatest + 1


@function_and_method
def bincount(Tensor input not None, Tensor weights: Tensor | None = None,
             minlength: int = 0) -> Tensor:
    """How often each of 0, 1, 2, ... occurs in a vector of integers, or the sum of its weights."""
    cdef int64_t least = parse_int("bincount", minlength)
    if least < 0:
        raise invalid(f"bincount: minlength is {least}, which is negative")
    return count_bins(input, weights, max(least, bins_named(input)))
