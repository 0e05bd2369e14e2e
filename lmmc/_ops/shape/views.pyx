"""Views: other arrangements of a tensor's memory."""
from libc.stdint cimport int64_t, uint32_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of
from lmmc._core.tensor.shape cimport is_contiguous, itemsize, move_descriptor, numel, product
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.tensor.view cimport try_reshape
from lmmc._tensor.arguments cimport (
    Ints, as_dims, axis_within, parse_int, parse_ints, parse_sizes, to_tuple,
)
from lmmc._tensor.dispatch.calls cimport alias, copy, finish_view, view_with
from lmmc._tensor.dispatch.watching cimport placed
from lmmc._tensor.dtypes cimport dtype as dtype_class, parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.registry import attribute, function_and_method, method


# The axes of a view that is being put together.
ctypedef struct Draft:
    Ints dims, strides


cdef int append_axis(const char *op, Draft *draft, int64_t size, int64_t stride) except -1:
    cdef int64_t count = draft.dims.size
    if count == LMMC_MAX_RANK:
        raise invalid(f"{op.decode()}: rank {count + 1} is above the limit of {LMMC_MAX_RANK}")
    draft.dims.data[count], draft.strides.data[count] = size, stride
    draft.dims.size = draft.strides.size = count + 1
    return 0


cdef int append_derived_axis(const char *op, Draft *draft, int64_t size, int64_t stride) except -1:
    """An axis of 0 or 1 never steps, and a stride worked out for it may have overflowed."""
    return append_axis(op, draft, size, stride if size > 1 else 1)


cdef inline void start_draft(Draft *draft) noexcept:
    draft.dims.size = draft.strides.size = 0


cdef Tensor strided(Tensor input, const Draft *draft, int64_t offset):
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input, lmmc_tensor_as_strided(
        &input.descriptor, as_dims(&draft.dims), as_dims(&draft.strides), offset,
        &result.descriptor))


cdef Tensor reshaped(Tensor input, lmmc_dims_t dims):
    cdef Tensor result = new_tensor(input)
    cdef lmmc_status_t status = try_reshape(&input.descriptor, dims, &result.descriptor)
    if status == LMMC_STATUS_NEEDS_COPY:
        return reshaped_copy(input, dims)
    return finish_view(result, input, status)


cdef Tensor reshaped_copy(Tensor input, lmmc_dims_t dims):
    cdef Tensor result = copy(input, LMMC_DTYPE_NONE, False)
    check(try_reshape(&result.descriptor, dims, &result.descriptor))
    return result


cdef inline lmmc_dims_t read_shape(const char *op, Tensor tensor, Ints *dims) except *:
    cdef int axis
    dims.size = live(op, tensor).ndim
    for axis in range(dims.size):
        dims.data[axis] = tensor.descriptor.dims[axis]
    return as_dims(dims)


cdef Tensor swapped(Tensor input, int64_t axis0, int64_t axis1):
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_transpose(&input.descriptor, axis0, axis1, &result.descriptor))


cdef Tensor matrices_transposed(const char *op, Tensor input):
    if live(op, input).ndim == 1:
        raise invalid(f"{op.decode()}: needs matrices, not shape {tuple(input.shape)}")
    return swapped(input, -2 if input.descriptor.ndim else 0, -1)


cdef int64_t offset_in_storage(Tensor input) except? -1:
    cdef lmmc_tensor_t *tensor = placed("storage_offset", input)
    return (<char *>tensor.data - (<Storage *>tensor.storage).begin) // itemsize(tensor)


@method
def view(Tensor input not None, size: Sizes | dtype | None = None, *sizes: int,
         dtype: DType | None = None) -> Tensor:
    """The same memory in another shape, where one size may be -1, or as another dtype."""
    cdef Ints dims
    if type(size) is dtype_class and not sizes and dtype is None:
        size, dtype = None, size
    if dtype is None:
        live("view", input)
        parse_sizes("view", size, sizes, &dims)
        return view_with(lmmc_tensor_reshape, input, as_dims(&dims))
    if size is not None:
        raise wrong_type("view", "no size along with a dtype", size)
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_DTYPE_NONE)
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_reinterpret(&input.descriptor, code, &result.descriptor))


@method
def view_as(Tensor input not None, Tensor other not None) -> Tensor:
    """`view`, in another tensor's shape."""
    cdef Ints dims
    return view_with(lmmc_tensor_reshape, input, read_shape("view_as", other, &dims))


@function_and_method
def reshape(Tensor input not None, shape: Sizes, *sizes: int) -> Tensor:
    """The elements in another shape, where one size may be -1: a view if possible, else a copy."""
    cdef Ints dims
    parse_sizes("reshape", shape, sizes, &dims)
    return reshaped(input, as_dims(&dims))


@method
def reshape_as(Tensor input not None, Tensor other not None) -> Tensor:
    """`reshape`, to another tensor's shape."""
    cdef Ints dims
    return reshaped(input, read_shape("reshape_as", other, &dims))


@function_and_method
def flatten(Tensor input not None, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`reshape`, with the axes from `start_dim` to `end_dim` merged into one."""
    cdef int64_t first = parse_int("flatten", start_dim), last = parse_int("flatten", end_dim)
    cdef lmmc_tensor_t *tensor = live("flatten", input)
    cdef int axis, rank = max(tensor.ndim, 1)
    cdef Ints dims
    first, last = axis_within("flatten", first, rank), axis_within("flatten", last, rank)
    if first > last:
        raise invalid(f"flatten: start_dim {first} comes after end_dim {last}")
    if first == last and tensor.ndim:
        return input
    dims.size = rank - (last - first)
    for axis in range(tensor.ndim - (last - first)):
        dims.data[axis] = tensor.dims[axis if axis < first else axis + last - first]
    dims.data[first] = product(last - first + 1, tensor.dims + first) if tensor.ndim else 1
    return reshaped(input, as_dims(&dims))


@function_and_method
def ravel(Tensor input not None) -> Tensor:
    """The elements as a contiguous vector: a view if the input is contiguous, else a copy."""
    cdef int64_t count = numel(live("ravel", input))
    if is_contiguous(&input.descriptor):
        return view_with(lmmc_tensor_reshape, input, lmmc_dims(&count, 1))
    return reshaped_copy(input, lmmc_dims(&count, 1))


@function_and_method
def unflatten(Tensor input not None, dim: int, sizes: Shape) -> Tensor:
    """A view with one axis cut into several, where one size may be -1."""
    cdef int64_t given = parse_int("unflatten", dim)
    cdef Ints dims
    cdef Draft draft
    cdef lmmc_tensor_t cut
    parse_ints("unflatten", sizes, &dims)
    cdef lmmc_tensor_t *tensor = live("unflatten", input)
    cdef int i, axis = axis_within("unflatten", given, tensor.ndim)
    move_descriptor(&cut, tensor)
    cut.ndim, cut.dims[0], cut.strides[0] = 1, tensor.dims[axis], tensor.strides[axis]
    if dims.size == 0 or try_reshape(&cut, as_dims(&dims), &cut):
        raise mismatch(f"unflatten: sizes {to_tuple(dims.data, dims.size)} do not make up "
                       f"axis {axis} of shape {tuple(input.shape)}")
    start_draft(&draft)
    for i in range(axis):
        append_axis("unflatten", &draft, tensor.dims[i], tensor.strides[i])
    for i in range(cut.ndim):
        append_axis("unflatten", &draft, cut.dims[i], cut.strides[i])
    for i in range(axis + 1, tensor.ndim):
        append_axis("unflatten", &draft, tensor.dims[i], tensor.strides[i])
    return strided(input, &draft, 0)


@function_and_method
def permute(Tensor input not None, dims: Sizes, *axes: int) -> Tensor:
    """A view with the axes in the given order."""
    cdef Ints order
    parse_sizes("permute", dims, axes, &order)
    return view_with(lmmc_tensor_permute, input, as_dims(&order))


cdef uint32_t wrap_distinct_axes(Ints *axes, int ndim) except? 0:
    """Makes the axes non-negative, and gives a bit for each."""
    cdef uint32_t seen = 0
    cdef int i
    for i in range(axes.size):
        axes.data[i] = axis_within("movedim", axes.data[i], max(ndim, 1))
        if seen >> axes.data[i] & 1:
            raise invalid(f"movedim: axis {axes.data[i]} is named twice")
        seen |= 1u << axes.data[i]
    return seen


@function_and_method.also("moveaxis")
def movedim(Tensor input not None, source: Sizes, destination: Sizes) -> Tensor:
    """A view with some axes moved to new places, and the rest in their old order."""
    cdef Ints sources, places, order
    cdef int i, unmoved = 0
    parse_ints("movedim", source, &sources)
    parse_ints("movedim", destination, &places)
    order.size = live("movedim", input).ndim
    if sources.size != places.size:
        raise mismatch(f"movedim: {sources.size} axes cannot go to {places.size} places")
    cdef uint32_t moved = wrap_distinct_axes(&sources, order.size)
    cdef uint32_t taken = wrap_distinct_axes(&places, order.size)
    for i in range(sources.size):
        order.data[places.data[i]] = sources.data[i]
    for i in range(order.size):
        if not taken >> i & 1:
            while moved >> unmoved & 1:
                unmoved += 1
            order.data[i] = unmoved
            unmoved += 1
    return view_with(lmmc_tensor_permute, input, as_dims(&order))


@function_and_method.also("swapdims")
def transpose(Tensor input not None, dim0: int, dim1: int) -> Tensor:
    """A view with two axes swapped."""
    return swapped(input, parse_int("transpose", dim0), parse_int("transpose", dim1))


@function_and_method
def swapaxes(Tensor input not None, axis0: int, axis1: int) -> Tensor:
    """`transpose`, under NumPy's names."""
    return swapped(input, parse_int("swapaxes", axis0), parse_int("swapaxes", axis1))


@function_and_method
def t(Tensor input not None) -> Tensor:
    """The transpose of a matrix. A vector or a 0-d tensor keeps its shape."""
    if input.descriptor.ndim > 2:
        raise invalid(f"t: needs at most 2 axes, not shape {tuple(input.shape)}")
    return swapped(input, 0, -1)


@attribute
def T(Tensor input not None) -> Tensor:
    """A view with all axes reversed."""
    cdef Ints order
    cdef int axis
    order.size = input.descriptor.ndim
    for axis in range(order.size):
        order.data[axis] = order.size - 1 - axis
    return view_with(lmmc_tensor_permute, input, as_dims(&order))


@attribute
def mT(Tensor input not None) -> Tensor:
    """A view with the last two axes swapped."""
    return matrices_transposed("mT", input)


cdef Tensor conjugate_transposed(const char *op, Tensor input):
    cdef Tensor result = matrices_transposed(op, input)
    return result.conj() if kind_of(result.descriptor.dtype) == KIND_COMPLEX else result


@function_and_method
def adjoint(Tensor input not None) -> Tensor:
    """The conjugate transpose over the last two axes: a view, but a copy if complex."""
    return conjugate_transposed("adjoint", input)


@attribute
def mH(Tensor input not None) -> Tensor:
    """`adjoint()`."""
    return conjugate_transposed("mH", input)


@attribute
def H(Tensor input not None) -> Tensor:
    """`adjoint()`, of one matrix."""
    if input.descriptor.ndim > 2:
        raise invalid(f"H: needs one matrix, not shape {tuple(input.shape)}; mH takes batches")
    return conjugate_transposed("H", input)


@function_and_method
def diagonal(Tensor input not None, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of the diagonal across two axes, which give way to a new last one."""
    cdef int64_t shift = parse_int("diagonal", offset), length, start
    cdef int64_t rows = parse_int("diagonal", dim1), columns = parse_int("diagonal", dim2)
    cdef lmmc_tensor_t *tensor = live("diagonal", input)
    cdef Draft draft
    cdef int axis
    rows = axis_within("diagonal", rows, tensor.ndim)
    columns = axis_within("diagonal", columns, tensor.ndim)
    if rows == columns:
        raise invalid(f"diagonal: axis {rows} is named twice")
    if shift >= 0:
        length = min(tensor.dims[rows], tensor.dims[columns] - shift)
        start = shift * tensor.strides[columns] if length > 0 else 0
    else:
        length = min(tensor.dims[rows] + shift, tensor.dims[columns])
        start = -shift * tensor.strides[rows] if length > 0 else 0
    start_draft(&draft)
    for axis in range(tensor.ndim):
        if axis != rows and axis != columns:
            append_axis("diagonal", &draft, tensor.dims[axis], tensor.strides[axis])
    append_derived_axis("diagonal", &draft, max(length, 0),
                        <size_t>tensor.strides[rows] + tensor.strides[columns])
    return strided(input, &draft, start)


@method
def unfold(Tensor input not None, dimension: int, size: int, step: int) -> Tensor:
    """A view of windows of `size` along an axis, `step` apart, each on a new last axis."""
    cdef int64_t axis = parse_int("unfold", dimension)
    cdef int64_t width = parse_int("unfold", size), hop = parse_int("unfold", step)
    cdef lmmc_tensor_t *tensor = live("unfold", input)
    cdef Draft draft
    cdef int i
    axis = axis_within("unfold", axis, max(tensor.ndim, 1))
    cdef int64_t length = tensor.dims[axis] if tensor.ndim else 1
    if not 0 <= width <= length or hop <= 0:
        raise invalid(f"unfold: axis {axis} of shape {tuple(input.shape)} has no windows of "
                      f"size {width} and step {hop}")
    start_draft(&draft)
    for i in range(tensor.ndim):
        if i == axis:
            append_derived_axis("unfold", &draft, (length - width) // hop + 1,
                                <size_t>tensor.strides[i] * hop)
        else:
            append_axis("unfold", &draft, tensor.dims[i], tensor.strides[i])
    append_axis("unfold", &draft, width, tensor.strides[axis] if tensor.ndim else 1)
    return strided(input, &draft, 0)


@function_and_method
def select(Tensor input not None, dim: int, index: int) -> Tensor:
    """The view at one index of an axis, without that axis."""
    cdef int64_t axis = parse_int("select", dim), position = parse_int("select", index)
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_select(&input.descriptor, axis, position, &result.descriptor))


@function_and_method
def squeeze(Tensor input not None, dim: Axes = None, *axes: int) -> Tensor:
    """A view without the axes of size 1: all of them, or those among the given ones."""
    cdef Ints listed
    listed.size = 0
    if dim is not None or axes:
        parse_sizes("squeeze", dim, axes, &listed)
        if listed.size == 0:
            return alias(input)
    return view_with(lmmc_tensor_squeeze, input, as_dims(&listed))


@function_and_method
def unsqueeze(Tensor input not None, dim: int) -> Tensor:
    """A view with a new axis of size 1 at `dim`."""
    cdef int64_t axis = parse_int("unsqueeze", dim)
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_unsqueeze(&input.descriptor, axis, &result.descriptor))


@method
def storage_offset(Tensor input not None) -> int:
    """How many elements into its storage the tensor starts."""
    return offset_in_storage(input)


@function_and_method
def as_strided(Tensor input not None, size: Shape, stride: Shape,
               storage_offset: int | None = None) -> Tensor:
    """A view with any sizes and strides that stay inside the storage."""
    cdef Draft draft
    cdef int64_t offset = 0
    parse_ints("as_strided", size, &draft.dims)
    parse_ints("as_strided", stride, &draft.strides)
    if storage_offset is not None:
        # Unsigned, so that it may wrap. What does is still far out of bounds.
        offset = <size_t>parse_int("as_strided", storage_offset) - offset_in_storage(input)
    return strided(input, &draft, offset)
