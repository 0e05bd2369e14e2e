"""Writing to, and accumulating in, the elements that a tensor of indices names."""
from libc.math cimport INFINITY
from libc.stdint cimport UINT32_MAX, int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport KIND_BOOL, KIND_INTEGER, compute_dtype, kind_of
from lmmc._core.tensor.shape cimport has_shape, is_contiguous, numel
from lmmc._core.tensor.view cimport try_reshape
from lmmc._ops.indexing.gather cimport along, spread
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int
from lmmc._tensor.dispatch.calls cimport (
    alias, allocate_on, assign, binary, copy, scatter as write_picked,
)
from lmmc._tensor.indexing cimport parse_fill, refuse_byte_masks
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import AxisError, error, invalid, unsupported, wrong_type
from lmmc._ops._framework.checks import as_axis, check_whole
from lmmc._ops._framework.extreme_values import headroom, needs_care
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function_and_method, method

SCATTER_MODES = {None: LMMC_OP_SCATTER, "add": LMMC_OP_SCATTER_ADD, "multiply": LMMC_OP_SCATTER_MUL}
INDEX_REDUCTIONS = {"prod": LMMC_OP_SCATTER_MUL, "mean": LMMC_OP_SCATTER_ADD,
                    "amax": LMMC_OP_SCATTER_MAX, "amin": LMMC_OP_SCATTER_MIN}
SCATTER_REDUCTIONS = {"sum": LMMC_OP_SCATTER_ADD, **INDEX_REDUCTIONS}


cdef lmmc_op_t op_named(str name, reduce, dict choices) except <lmmc_op_t>0:
    if (reduce is None or isinstance(reduce, str)) and reduce in choices:
        return choices[reduce]
    raise invalid(f"{name}: reduce must be one of {tuple(choices)}, not {reduce!r}")


cdef int check_dtypes_match(str name, Tensor input, Tensor values) except -1:
    if values.descriptor.dtype != input.descriptor.dtype:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{name}: the values must be {input.dtype}, not {values.dtype}")
    return 0


cdef inline Tensor converted(Tensor tensor, lmmc_dtype_t dtype):
    return tensor if tensor.descriptor.dtype == dtype else copy(tensor, dtype, False)


cdef inline Tensor widened(Tensor tensor):
    return converted(tensor, compute_dtype(tensor.descriptor.dtype))


cdef inline Tensor one_for_each(Tensor source):
    """The engine takes a 0-d tensor as a value for every index, and PyTorch as one for one."""
    return source if source.descriptor.ndim else source.view(1)


cdef Tensor scattered(str name, Tensor input, dim, Tensor index, src, value, reduce, Tensor out):
    cdef lmmc_op_t op = op_named(name, reduce, SCATTER_MODES)
    if (src is None) == (value is None):
        raise error(LMMC_STATUS_WRONG_TYPE, f"{name}: give one of src and value")
    values = one_for_each(src) if isinstance(src, Tensor) else parse_fill(
        "scatter", value if src is None else src, live("scatter", input).dtype)
    return along(name, op, input, parse_int("scatter", dim), index, values, False, out)


@function_and_method
def scatter(Tensor input not None, dim: int, Tensor index not None,
            src: Tensor | Number | None = None, *, value: Number | None = None,
            reduce: str | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """The input with `src` or `value` put where `gather` would read. The last duplicate wins."""
    return scattered("scatter", input, dim, index, src, value, reduce, out)


@method
def scatter_(Tensor input not None, dim: int, Tensor index not None,
             src: Tensor | Number | None = None, *, value: Number | None = None,
             reduce: str | None = None) -> Tensor:
    """`scatter`, in place."""
    return scattered("scatter_", input, dim, index, src, value, reduce, input)


@function_and_method
def scatter_add(Tensor input not None, dim: int, Tensor index not None, Tensor src not None, *,
                Tensor out: Tensor | None = None) -> Tensor:
    """The input with `src` added where `gather` would read, in the index's order."""
    return scattered("scatter_add", input, dim, index, src, None, "add", out)


@method
def scatter_add_(Tensor input not None, dim: int, Tensor index not None,
                 Tensor src not None) -> Tensor:
    """`scatter_add`, in place."""
    return scattered("scatter_add_", input, dim, index, src, None, "add", input)


cdef Tensor count_terms(str name, Tensor totals, int64_t axis, Tensor index, bint include_self):
    """At least 1 for each total. Along an axis where the index only repeats, so do the counts."""
    cdef lmmc_dtype_t dtype = LMMC_UINT64 if totals.descriptor.dtype == LMMC_UINT64 else LMMC_INT64
    cdef Tensor places = alias(index)
    cdef lmmc_tensor_t *view = &places.descriptor
    cdef Ints shape
    cdef int i
    if numel(view) < UINT32_MAX:
        dtype = LMMC_UINT32
    shape.size = totals.descriptor.ndim
    for i in range(shape.size):
        shape.data[i] = totals.descriptor.dims[i]
        if i != axis and numel(view) and view.ndim == shape.size:
            if view.strides[i] == 0 and view.dims[i] == shape.data[i]:
                shape.data[i] = view.dims[i] = 1
    cdef Tensor counts = allocate_on("mean", totals.descriptor.device, dtype, as_dims(&shape),
                                     False)
    assign(counts, include_self)
    along(name, LMMC_OP_SCATTER_ADD, counts, axis, places, parse_fill("mean", 1, dtype), False,
          counts)
    return counts if include_self else binary(LMMC_OP_MAXIMUM, counts, 1, counts)


cdef Tensor reduced(str name, lmmc_op_t op, Tensor input, int64_t axis, Tensor index,
                    Tensor values, bint include_self, Tensor out):
    if include_self:
        return along(name, op, input, axis, index, values, False, out)
    first = values  # for an extreme, any of its terms will do to start from
    if op == LMMC_OP_SCATTER_ADD or op == LMMC_OP_SCATTER_MUL:
        first = parse_fill("scatter", op == LMMC_OP_SCATTER_MUL, live("scatter", input).dtype)
    elif values.requires_grad:  # which would then tie with itself
        first = parse_fill("scatter", INFINITY if op == LMMC_OP_SCATTER_MIN else -INFINITY,
                           values.descriptor.dtype)
    result = along(name, LMMC_OP_SCATTER, input, axis, index, first, False, None)
    return deliver(name, along(name, op, result, axis, index, values, False, result), out)


cdef Tensor averaged(str name, Tensor input, int64_t axis, Tensor index, Tensor values,
                     bint include_self, Tensor out):
    cdef lmmc_dtype_t dtype = input.descriptor.dtype
    if kind_of(dtype) == KIND_BOOL:
        raise unsupported(f"{name} with 'mean'", input.dtype)
    check_dtypes_match(name, input, values)
    input, values = widened(input), widened(values)
    means = reduced(name, LMMC_OP_SCATTER_ADD, input, axis, index, values, include_self, None)
    counts = count_terms(name, means, axis, index, include_self)
    binary(LMMC_OP_FLOOR_DIVIDE if kind_of(dtype) == KIND_INTEGER else LMMC_OP_DIV, means, counts,
           means)
    if kind_of(dtype) != KIND_INTEGER and needs_care(means):  # a total may have overflowed
        room = headroom(index.numel() + 1)
        totals = reduced(name, LMMC_OP_SCATTER_ADD, input / room, axis, index, values / room,
                         include_self, None)
        means = means.where(means.isfinite(), totals.div_(counts) * room)
    return deliver(name, converted(means, dtype), out)


cdef Tensor scatter_reduced(str name, Tensor input, dim, Tensor index, Tensor src, reduce,
                            bint include_self, Tensor out):
    cdef lmmc_op_t op = op_named(name, reduce, SCATTER_REDUCTIONS)
    cdef int64_t axis = as_axis(name, dim, input.ndim)
    if reduce == "mean":
        return averaged(name, input, axis, index, one_for_each(src), include_self, out)
    return reduced(name, op, input, axis, index, one_for_each(src), include_self, out)


@function_and_method
def scatter_reduce(Tensor input not None, dim: int, Tensor index not None, Tensor src not None,
                   reduce: str, *, include_self: bool = True,
                   Tensor out: Tensor | None = None) -> Tensor:
    """As `scatter_add`, for "sum", "prod", "mean", "amax" or "amin"."""
    return scatter_reduced("scatter_reduce", input, dim, index, src, reduce, include_self, out)


@method
def scatter_reduce_(Tensor input not None, dim: int, Tensor index not None, Tensor src not None,
                    reduce: str, *, include_self: bool = True) -> Tensor:
    """`scatter_reduce`, in place."""
    return scatter_reduced("scatter_reduce_", input, dim, index, src, reduce, include_self, input)


cdef Tensor places_for(str name, Tensor input, int64_t axis, Tensor index, Tensor source):
    """The spread index, once the source is known to hold a slice for each of its entries."""
    cdef Tensor places = spread(name, input, axis, index), slices = one_for_each(source)
    if not has_shape(&slices.descriptor, places.descriptor.ndim, places.descriptor.dims):
        raise error(LMMC_STATUS_DIMENSION_MISMATCH,
                    f"{name}: {index.numel()} slices along axis {axis} of shape "
                    f"{tuple(input.shape)} need a source of shape {tuple(places.shape)}, "
                    f"not {tuple(source.shape)}", AxisError)
    check_dtypes_match(name, input, source)
    return places


cdef Tensor index_added(str name, Tensor input, dim, Tensor index, Tensor source, alpha,
                        Tensor out):
    cdef int64_t axis = as_axis(name, dim, input.ndim)
    cdef Tensor places = places_for(name, input, axis, index, source)
    if type(alpha) is int and alpha == 1:
        return along(name, LMMC_OP_SCATTER_ADD, input, axis, places, source, False, out)
    cdef lmmc_dtype_t dtype = input.descriptor.dtype
    if not isinstance(alpha, Tensor):
        check_whole(name, alpha, input.dtype)
        source = source.where(False, False) if alpha == 0 else source  # even NaN has no effect
    terms = binary(LMMC_OP_MUL, source, parse_fill("index_add", alpha, compute_dtype(dtype)), None)
    return along(name, LMMC_OP_SCATTER_ADD, input, axis, places, terms, False, out,
                 wide_values=True)


@function_and_method
def index_add(Tensor input not None, dim: int, Tensor index not None, Tensor source not None, *,
              alpha: Number = 1, Tensor out: Tensor | None = None) -> Tensor:
    """The input with `alpha` times each slice of the source added to the slice its index names."""
    return index_added("index_add", input, dim, index, source, alpha, out)


@method
def index_add_(Tensor input not None, dim: int, Tensor index not None, Tensor source not None, *,
               alpha: Number = 1) -> Tensor:
    """`index_add`, in place."""
    return index_added("index_add_", input, dim, index, source, alpha, input)


cdef Tensor index_copied(str name, Tensor input, dim, Tensor index, Tensor source, Tensor out):
    cdef int64_t axis = as_axis(name, dim, input.ndim)
    return along(name, LMMC_OP_SCATTER, input, axis, places_for(name, input, axis, index, source),
                 source, False, out)


@function_and_method
def index_copy(Tensor input not None, dim: int, Tensor index not None, Tensor source not None, *,
               Tensor out: Tensor | None = None) -> Tensor:
    """The input with each slice of the source in place of the slice that its index names."""
    return index_copied("index_copy", input, dim, index, source, out)


@method
def index_copy_(Tensor input not None, dim: int, Tensor index not None,
                Tensor source not None) -> Tensor:
    """`index_copy`, in place."""
    return index_copied("index_copy_", input, dim, index, source, input)


cdef Tensor index_filled(str name, Tensor input, dim, Tensor index, value, Tensor out):
    cdef int64_t axis = as_axis(name, dim, input.ndim)
    cdef Tensor fill = parse_fill("index_fill", value, live("index_fill", input).dtype)
    return along(name, LMMC_OP_SCATTER, input, axis, spread(name, input, axis, index), fill, True,
                 out)


@function_and_method
def index_fill(Tensor input not None, dim: int, Tensor index not None,
               value: Number | Tensor) -> Tensor:
    """The input with the slices that a vector of indices names set to a value."""
    return index_filled("index_fill", input, dim, index, value, None)


@method
def index_fill_(Tensor input not None, dim: int, Tensor index not None,
                value: Number | Tensor) -> Tensor:
    """`index_fill`, in place."""
    return index_filled("index_fill_", input, dim, index, value, input)


cdef Tensor index_reduced(str name, Tensor input, dim, Tensor index, Tensor source, reduce,
                          bint include_self, Tensor out):
    cdef int64_t axis = as_axis(name, dim, input.ndim)
    op_named(name, reduce, INDEX_REDUCTIONS)
    return scatter_reduced(name, input, axis, places_for(name, input, axis, index, source), source,
                           reduce, include_self, out)


@function_and_method
def index_reduce(Tensor input not None, dim: int, Tensor index not None, Tensor source not None,
                 reduce: str, *, include_self: bool = True,
                 Tensor out: Tensor | None = None) -> Tensor:
    """As `index_add`, for "prod", "mean", "amax" or "amin"."""
    return index_reduced("index_reduce", input, dim, index, source, reduce, include_self, out)


@method
def index_reduce_(Tensor input not None, dim: int, Tensor index not None, Tensor source not None,
                  reduce: str, *, include_self: bool = True) -> Tensor:
    """`index_reduce`, in place."""
    return index_reduced("index_reduce_", input, dim, index, source, reduce, include_self, input)


cdef Tensor put_flat(str name, Tensor flat, Tensor index, Tensor source, bint adds, Tensor out):
    if index.numel() != source.numel():
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"{name}: the index has {index.numel()} elements, "
                    f"but the source has {source.numel()}")
    return along(name, LMMC_OP_SCATTER_ADD if adds else LMMC_OP_SCATTER, flat, 0,
                 index.reshape(-1), source.reshape(-1), True, out)


@function_and_method
def put(Tensor input not None, Tensor index not None, Tensor source not None,
        accumulate: bool = False) -> Tensor:
    """The input with the source's elements written, or added, at these row-major positions."""
    cdef Tensor result = put_flat("put", input.reshape(-1), index, source, accumulate, None)
    check(try_reshape(&result.descriptor, lmmc_tensor_shape(live("put", input)),
                      &result.descriptor))
    return result


@method
def put_(Tensor input not None, Tensor index not None, Tensor source not None,
         accumulate: bool = False) -> Tensor:
    """`put`, in place."""
    flat = input.reshape(-1)
    if is_contiguous(&input.descriptor):
        put_flat("put_", flat, index, source, accumulate, flat)
        return input
    result = put_flat("put_", flat, index, source, accumulate, None)
    return deliver("put_", result.view(input.shape), input)


cdef list parse_picks(indices):
    if not isinstance(indices, (tuple, list)):
        raise wrong_type("index_put", "a tuple of tensors as indices", indices)
    cdef list picks = list(indices)
    if not 1 <= len(picks) <= LMMC_MAX_RANK:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"index_put: takes 1 to {LMMC_MAX_RANK} indices, not {len(picks)}")
    for pick in picks:
        if not isinstance(pick, Tensor):
            raise wrong_type("index_put", "only tensors as indices", pick)
    return [alias(pick) for pick in picks]


cdef Tensor put_picked(Tensor target, indices, Tensor values, bint adds):
    cdef list picks = parse_picks(indices)
    refuse_byte_masks(target, tuple(picks))
    check_dtypes_match("index_put", target, values)
    write_picked("index_put", alias(target), picks, alias(values), adds)
    return target


@function_and_method
def index_put(Tensor input not None, indices: Sequence[Tensor], Tensor values not None,
              accumulate: bool = False) -> Tensor:
    """The input after `input[indices] = values`, or with every value added, duplicates too."""
    return put_picked(copy(input, LMMC_DTYPE_NONE, True), indices, values, accumulate)


@function_and_method
def index_put_(Tensor input not None, indices: Sequence[Tensor], Tensor values not None,
               accumulate: bool = False) -> Tensor:
    """`index_put`, in place."""
    return put_picked(input, indices, values, accumulate)
