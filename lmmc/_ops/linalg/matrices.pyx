"""The shapes and layouts of batches of matrices, for the linear algebra ops."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.shape cimport size_from_end
from lmmc._core.types cimport *
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints, to_tuple
from lmmc._tensor.dispatch.calls cimport allocate, assign
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, mismatch, unsupported


cdef tuple shape_of(Tensor tensor):
    return to_tuple(tensor.descriptor.dims, tensor.descriptor.ndim)


cdef int require_lapack_dtype(str op, Tensor A) except -1:
    if A.descriptor.dtype not in (LMMC_FLOAT32, LMMC_FLOAT64, LMMC_COMPLEX64, LMMC_COMPLEX128):
        raise unsupported(op, A.dtype)
    return 0


cdef int require_square(str op, Tensor A) except -1:
    cdef const lmmc_tensor_t *a = live(op.encode(), A)
    if a.ndim < 2 or size_from_end(a, 0) != size_from_end(a, 1):
        raise mismatch(f"{op}: expected square matrices, not shape {shape_of(A)}")
    return 0


cdef int require_dtype(str op, str name, Tensor tensor, expected) except -1:
    if tensor.dtype is not expected:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{op}: {name} must be {expected}, not {tensor.dtype}")
    return 0


cdef bint fit_together(tuple a, tuple b) except -1:
    cdef Py_ssize_t place
    for place in range(3, min(len(a), len(b)) + 1):
        x, y = a[len(a) - place], b[len(b) - place]
        if x != y and x != 1 and y != 1:
            return False
    return True


def check_matrices(op: str, Tensor A not None) -> tuple[int, ...]:
    """The shape of matrices in a dtype that LAPACK takes."""
    if live(op.encode(), A).ndim < 2:
        raise mismatch(f"{op}: expected matrices, not shape {shape_of(A)}")
    require_lapack_dtype(op, A)
    return shape_of(A)


def check_square(op: str, Tensor A not None, any_dtype: bool = False) -> tuple[int, ...]:
    """`check_matrices`, for square ones."""
    require_square(op, A)
    if not any_dtype:
        require_lapack_dtype(op, A)
    return shape_of(A)


def check_dtype(op: str, name: str, Tensor tensor not None, expected: DType) -> None:
    """Refuses any other dtype for the argument of that name."""
    require_dtype(op, name, tensor, expected)


def check_system(op: str, Tensor A not None, Tensor B not None, left: bool = True) -> None:
    """For A X = B with a square A, or X A = B if not `left`."""
    cdef int place = 2 if left else 1
    require_square(op, A)
    require_lapack_dtype(op, A)
    require_dtype(op, "the right-hand side", B, A.dtype)
    a, b = shape_of(A), shape_of(B)
    if len(b) < 2 or a[len(a) - 1] != b[len(b) - place] or not fit_together(a, b):
        equation = "A X = B" if place == 2 else "X A = B"
        raise mismatch(f"{op}: {equation} cannot hold for A of shape {a} and B of shape {b}")


def batches_broadcast(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    """Whether two shapes do, without their last two axes."""
    return fit_together(tuple(a), tuple(b))


def holds_vectors(A: Tensor, shape: Sequence[int]) -> bool:
    """Whether B of this shape, in A X = B, is one vector, or one for each matrix."""
    return len(shape) == 1 or (len(shape) == A.ndim - 1 and shape == A.shape[:A.ndim - 1])


cdef Tensor allocate_column_major(lmmc_dtype_t dtype, Ints *shape, bint zeroed):
    if shape.size < 2:
        raise mismatch(f"expected matrices, not shape {to_tuple(shape.data, shape.size)}")
    cdef int64_t i = shape.size - 2, j = shape.size - 1
    shape.data[i], shape.data[j] = shape.data[j], shape.data[i]
    cdef Tensor result = allocate("empty", dtype, as_dims(shape), zeroed)
    cdef lmmc_tensor_t *made = &result.descriptor
    made.dims[i], made.dims[j] = made.dims[j], made.dims[i]
    made.strides[i], made.strides[j] = made.strides[j], made.strides[i]
    return result


def column_major(shape: tuple[int, ...], dtype: DType, zeroed: bool = False) -> Tensor:
    """New matrices in LAPACK's layout, which PyTorch's results have too."""
    cdef Ints dims
    parse_ints("empty", shape, &dims)
    return allocate_column_major(parse_dtype(dtype, LMMC_FLOAT32), &dims, zeroed)


def empty_solution(Tensor A not None, Tensor B not None) -> Tensor:
    """Column-major room for X in a system A X = B that `check_system` accepts."""
    cdef const lmmc_tensor_t *a = live("empty", A)
    cdef const lmmc_tensor_t *b = live("empty", B)
    cdef Ints shape
    cdef int64_t size
    cdef int place
    shape.size = max(a.ndim, b.ndim)
    for place in range(1, shape.size + 1):
        size = size_from_end(b, place - 1)
        shape.data[shape.size - place] = (size_from_end(a, place - 1) if place > 2 and size == 1
                                          else size)
    return allocate_column_major(b.dtype, &shape, False)


def identity(shape: tuple[int, ...], dtype: DType) -> Tensor:
    """Column-major matrices with ones on their diagonals."""
    matrices = column_major(shape, dtype, True)
    assign(matrices.diagonal(0, -2, -1), 1)
    return matrices


def eye_like(A: Tensor) -> Tensor:
    """One matrix of the same sizes, dtype and device, with ones on its diagonal."""
    matrix = A.new_zeros(A.size(-2), A.size(-1))
    assign(matrix.diagonal(), 1)
    return matrix


def zero_padded(input: Tensor, before: int, length: int) -> Tensor:
    """Brings the last axis to `length`, with `before` of the zeros in front."""
    if input.size(-1) == length:
        return input
    result = input.new_zeros((*input.shape[:input.ndim - 1], length))
    assign(result.narrow(-1, before, input.size(-1)), input)
    return result
