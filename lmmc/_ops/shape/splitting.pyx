"""Views of a tensor's pieces along one axis."""
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport INT64_MAX, int64_t

from lmmc._core.api cimport *
from lmmc._tensor.arguments cimport axis_within, is_list_of_ints, parse_int
from lmmc._tensor.dispatch.calls cimport alias, finish_view
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._errors import error, invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import check_rank
from lmmc._ops._framework.registry import function, function_and_method, method


# A function that makes several pieces cuts them from a private alias, which nothing can change.
cdef Tensor piece(Tensor whole, int axis, int64_t start, int64_t stop):
    cdef Tensor view = new_tensor(whole)
    return finish_view(view, whole,
                       lmmc_tensor_slice(&whole.descriptor, axis, start, stop, 1, &view.descriptor))


cdef inline void put(tuple pieces, int64_t position, Tensor view) noexcept:
    Py_INCREF(view)
    PyTuple_SET_ITEM(pieces, position, view)


cdef inline int parse_axis(const char *op, Tensor whole, dim) except -1:
    return axis_within(op, parse_int(op, dim), whole.descriptor.ndim)


cdef inline bint is_list(value) except -1:
    return type(value) is not int and (type(value) in (list, tuple) or is_list_of_ints(value))


cdef tuple even_pieces(Tensor whole, int axis, int64_t count, int64_t size, int64_t longer):
    """`count` pieces of `size`. The first `longer` have one more, and the last what is left."""
    cdef tuple pieces = PyTuple_New(count)
    cdef int64_t i, stop, start = 0
    for i in range(count):
        stop = start + size + (i < longer) if i < count - 1 else INT64_MAX
        put(pieces, i, piece(whole, axis, start, stop))
        start = stop
    return pieces


cdef tuple pieces_of_size(const char *op, Tensor input, split_size, dim):
    cdef Tensor whole = alias(input)
    cdef int axis = parse_axis(op, whole, dim)
    cdef int64_t size = parse_int(op, split_size), length = whole.descriptor.dims[axis]
    if size < 0 or (size == 0 and length):
        raise invalid(f"{op.decode()}: cannot cut axis {axis} of shape {tuple(whole.shape)} "
                      f"into pieces of size {size}")
    return even_pieces(whole, axis, (length - 1) // size + 1 if length else 1, size, 0)


cdef tuple pieces_of_sizes(const char *op, Tensor input, split_sizes, dim):
    cdef Tensor whole = alias(input)
    cdef int axis = parse_axis(op, whole, dim)
    cdef int64_t size, start = 0, length = whole.descriptor.dims[axis]
    if not is_list(split_sizes):
        raise wrong_type(op.decode(), "a sequence of sizes", split_sizes)
    cdef list pieces = []
    for item in split_sizes:
        size = parse_int(op, item)
        if not 0 <= size <= length - start:
            break
        pieces.append(piece(whole, axis, start, start + size))
        start += size
    else:
        if start == length:
            return tuple(pieces)
    raise mismatch(f"{op.decode()}: sizes {list(split_sizes)} do not make up axis {axis} of "
                   f"shape {tuple(whole.shape)}")


cdef tuple pieces_by_size(Tensor input, sizes, dim):
    if is_list(sizes):
        return pieces_of_sizes("split", input, sizes, dim)
    return pieces_of_size("split", input, sizes, dim)


cdef int64_t parse_count(const char *op, value) except -1:
    cdef int64_t count = parse_int(op, value)
    if count <= 0:
        raise invalid(f"{op.decode()}: the number of pieces must be positive, not {count}")
    return count


cdef tuple sections_of(const char *op, Tensor whole, int axis, cuts, bint must_be_equal):
    """A number of nearly equal pieces, or the pieces between indices."""
    cdef int64_t count, stop, start = 0, length = whole.descriptor.dims[axis]
    if isinstance(cuts, Tensor):
        cuts = cuts.tolist()
    if not is_list(cuts):
        count = parse_count(op, cuts)
        if must_be_equal and length % count:
            raise mismatch(f"{op.decode()}: axis {axis} of shape {tuple(whole.shape)} does not "
                           f"divide into {count} equal pieces")
        return even_pieces(whole, axis, count, length // count, length % count)
    cdef list pieces = []
    for index in tuple(cuts):  # which at once refuses more than memory could hold
        stop = parse_int(op, index)
        pieces.append(piece(whole, axis, start, stop))
        start = stop
    pieces.append(piece(whole, axis, start, length))
    return tuple(pieces)


cdef object only_given(const char *op, tuple spellings):
    given = [value for value in spellings if value is not None]
    if len(given) != 1:
        raise error(LMMC_STATUS_WRONG_TYPE, f"{op.decode()}: give either sections or indices")
    return given[0]


cdef tuple equal_sections(const char *op, Tensor input, int least_rank, int axis, first,
                          tuple rest, sections, indices):
    cdef Tensor whole = alias(input)
    check_rank(op.decode(), whole, least_rank)
    cuts = only_given(op, ((first,) + rest if rest else first, sections, indices))
    return sections_of(op, whole, min(axis, whole.descriptor.ndim - 1), cuts, True)


@function_and_method
def narrow(Tensor input not None, dim: int, start: int | Tensor, length: int) -> Tensor:
    """A view of `length` positions along an axis, from `start`."""
    cdef int64_t given = parse_int("narrow", dim)
    cdef int64_t first = parse_int("narrow", start), count = parse_int("narrow", length)
    cdef int axis = axis_within("narrow", given, live("narrow", input).ndim)
    cdef int64_t size = input.descriptor.dims[axis], position = first + size if first < 0 else first
    if not (0 <= position <= size and 0 <= count <= size - position):
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"narrow: axis {axis} of shape {tuple(input.shape)} has no {count} positions "
                    f"from {first}")
    return piece(input, axis, position, position + count)


@function.named("split")
def split_function(Tensor tensor not None, split_size_or_sections: Sizes,
                   dim: int = 0) -> tuple[Tensor, ...]:
    """Views along an axis: of the listed sizes, or of one size with perhaps a shorter last."""
    return pieces_by_size(tensor, split_size_or_sections, dim)


@method
def split(Tensor input not None, split_size: Sizes, dim: int = 0) -> tuple[Tensor, ...]:
    """`lmmc.split`."""
    return pieces_by_size(input, split_size, dim)


@function_and_method
def unsafe_split(Tensor input not None, split_size: int, dim: int = 0) -> tuple[Tensor, ...]:
    """`split` by one size. It is as safe as that here."""
    return pieces_of_size("unsafe_split", input, split_size, dim)


@function_and_method.also("unsafe_split_with_sizes")
def split_with_sizes(Tensor input not None, split_sizes: Shape,
                     dim: int = 0) -> tuple[Tensor, ...]:
    """Views of the listed sizes along an axis."""
    return pieces_of_sizes("split_with_sizes", input, split_sizes, dim)


@function_and_method.also("unsafe_chunk")
def chunk(Tensor input not None, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """At most `chunks` views of one size along an axis, with perhaps a shorter last."""
    cdef Tensor whole = alias(input)
    cdef int axis = parse_axis("chunk", whole, dim)
    cdef int64_t count = parse_count("chunk", chunks), length = whole.descriptor.dims[axis]
    cdef int64_t size = (length - 1) // count + 1 if length else 0
    return even_pieces(whole, axis, (length - 1) // size + 1 if length else count, size, 0)


@function_and_method
def tensor_split(Tensor input not None, indices_or_sections: Sizes | Tensor | None = None,
                 dim: int = 0, *, sections: int | None = None,
                 indices: Shape | None = None,
                 tensor_indices_or_sections: Tensor | None = None) -> tuple[Tensor, ...]:
    """Views along an axis: so many, with sizes within 1 of each other, or cut at the indices."""
    cdef Tensor whole = alias(input)
    cuts = only_given("tensor_split",
                      (indices_or_sections, sections, indices, tensor_indices_or_sections))
    return sections_of("tensor_split", whole, parse_axis("tensor_split", whole, dim), cuts, False)


@function_and_method
def hsplit(Tensor input not None, indices_or_sections: Sizes | None = None, *more: int,
           sections: int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
    """`tensor_split` along axis 1, or a vector's only one. Sections must be equal."""
    return equal_sections("hsplit", input, 1, 1, indices_or_sections, more, sections, indices)


@function_and_method
def vsplit(Tensor input not None, indices_or_sections: Sizes | None = None, *more: int,
           sections: int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
    """`tensor_split` along axis 0. Sections must be equal."""
    return equal_sections("vsplit", input, 2, 0, indices_or_sections, more, sections, indices)


@function_and_method
def dsplit(Tensor input not None, indices_or_sections: Sizes | None = None, *more: int,
           sections: int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
    """`tensor_split` along axis 2. Sections must be equal."""
    return equal_sections("dsplit", input, 3, 2, indices_or_sections, more, sections, indices)


@function_and_method
def unbind(Tensor input not None, dim: int = 0) -> tuple[Tensor, ...]:
    """The view at each index of an axis, without that axis."""
    cdef Tensor view, whole = alias(input)
    cdef int axis = parse_axis("unbind", whole, dim)
    cdef tuple views = PyTuple_New(whole.descriptor.dims[axis])
    cdef int64_t i
    for i in range(len(views)):
        view = new_tensor(whole)
        put(views, i, finish_view(view, whole,
                                  lmmc_tensor_select(&whole.descriptor, axis, i, &view.descriptor)))
    return views
