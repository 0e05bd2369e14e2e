# Written by tools/generate. Do not edit.
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.random.generator import Generator
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.device import device as _device
from lmmc._typing import *
from lmmc._tensor.dtypes import dtype as _dtype
from lmmc._tensor.tensor import Tensor

def clone(input: Tensor, *, memory_format: memory_format | None = None) -> Tensor:
    """A copy, with its axes nested in memory as the input's are unless `memory_format` says not."""
def promote_types(type1: DType, type2: DType) -> _dtype:
    """The dtype that an op on tensors of these two dtypes gives."""
def result_type(tensor: Tensor | Number, other: Tensor | Number) -> _dtype:
    """The dtype that arithmetic on two tensors or numbers gives."""
def can_cast(from_: DType, to: DType) -> builtins.bool:
    """Whether a result may be stored in `to`: not if that is of a lower kind."""
def tensor(data: Any, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A copy of a number, an array or nested sequences. Python floats give the default dtype."""
def as_tensor(data: Any, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """As `tensor`, but it shares the data's memory where dtype and alignment allow."""
def get_default_dtype() -> _dtype:
    """The dtype of Python floats, of new tensors and of integers' quotients: float32 at first."""
def set_default_dtype(d: DType, /) -> None:
    """Sets that dtype for every thread. With float64, complex numbers become complex128."""
def empty(size: Sizes, *sizes: builtins.int, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A tensor of uninitialised elements."""
def empty_strided(size: Shape, stride: Shape, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`empty`, with any strides, over just enough memory."""
def zeros(size: Sizes, *sizes: builtins.int, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A tensor of zeros."""
def ones(size: Sizes, *sizes: builtins.int, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A tensor of ones."""
def full(size: Sizes, fill_value: Number | Tensor, *, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A tensor of one value, whose type gives the default dtype."""
def scalar_tensor(s: Number, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A 0-d tensor, which has the default dtype whatever the number's type."""
def empty_like(input: Tensor, *, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`empty`, with the input's shape, dtype and order in memory."""
def zeros_like(input: Tensor, *, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`zeros`, with the input's shape, dtype and order in memory."""
def ones_like(input: Tensor, *, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`ones`, with the input's shape, dtype and order in memory."""
def full_like(input: Tensor, fill_value: Number | Tensor, *, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`full`, with the input's shape, dtype and order in memory."""
def eye(n: builtins.int, m: builtins.int | None = None, *, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """An `n` by `m` matrix with ones on its diagonal; square by default."""
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A tensor, or a tuple of several, with a 0-d one viewed as a vector."""
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A tensor, or a tuple of several, with one of a lower rank viewed as a row."""
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """`atleast_2d`, and then a matrix gains a last axis."""
def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """Views of each vector along its own axis of a grid. "xy" swaps the first two axes."""
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to pick one element from each vector. One vector is its own product."""
def combinations(input: Tensor, r: builtins.int = 2, with_replacement: builtins.bool = False) -> Tensor:
    """A row for each way to pick `r` of a vector's elements, in the order of `itertools`."""
def vander(x: Tensor, N: builtins.int | None = None, increasing: builtins.bool = False) -> Tensor:
    """A row of the powers from N - 1 down to 0 of each element of a vector. Square by default."""
def unravel_index(indices: Tensor, shape: Sizes) -> tuple[Tensor, ...]:
    """The coordinates on each axis of row-major positions in a shape. Positions wrap round."""
def arange(start: Any = None, end: Any = None, step: Any = 1, *, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """The numbers from `start` up to but not including `end`, `step` apart; or `arange(end)`."""
def linspace(start: Any, end: Any, steps: builtins.int, *, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`steps` evenly spaced numbers from `start` to `end`, both included."""
def logspace(start: Any, end: Any, steps: builtins.int, base: builtins.float = 10.0, *, out: Tensor | None = None, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`base` to the powers in `linspace(start, end, steps)`, worked out in double precision."""
def sparse_coo_tensor(indices: Any = None, values: Any = None, size: Shape | None = None, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False, check_invariants: builtins.bool | None = None, is_coalesced: builtins.bool | None = None) -> Tensor:
    """A sparse tensor with each value at one column of the indices. Those that meet add up."""
def sparse_compressed_tensor(compressed_indices: Any, plain_indices: Any, values: Any, size: Shape | None = None, *, dtype: DType | None = None, layout: Any = None, device: Device | None = None, requires_grad: builtins.bool = False, check_invariants: builtins.bool | None = None) -> Tensor:
    """A sparse tensor in the layout CSR, CSC, BSR or BSC."""
def sparse_csr_tensor(crow_indices: Any, col_indices: Any, values: Any, size: Shape | None = None, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False, check_invariants: builtins.bool | None = None) -> Tensor:
    """A sparse tensor from where each row's values start, and the column of each value."""
def sparse_csc_tensor(ccol_indices: Any, row_indices: Any, values: Any, size: Shape | None = None, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False, check_invariants: builtins.bool | None = None) -> Tensor:
    """A sparse tensor from where each column's values start, and the row of each value."""
def sparse_bsr_tensor(crow_indices: Any, col_indices: Any, values: Any, size: Shape | None = None, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False, check_invariants: builtins.bool | None = None) -> Tensor:
    """As `sparse_csr_tensor`, but each value is a dense block."""
def sparse_bsc_tensor(ccol_indices: Any, row_indices: Any, values: Any, size: Shape | None = None, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False, check_invariants: builtins.bool | None = None) -> Tensor:
    """As `sparse_csc_tensor`, but each value is a dense block."""
def smm(input: Tensor, mat2: Tensor) -> Tensor:
    """A sparse matrix times a dense one, as a COO tensor."""
def sspaddmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    """`beta * input + alpha * smm(mat1, mat2)`, for a sparse input."""
def get_default_device() -> _device:
    """Where this thread's factories make tensors, if they are given no device."""
def set_default_device(device: Device | None, /) -> None:
    """Sets where this thread's factories make tensors. None is the CPU."""
def add(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """input + alpha * other."""
def sub(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """input - alpha * other."""
def subtract(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """input - alpha * other."""
def rsub(input: Operand, other: Operand, alpha: Number = 1) -> Tensor:
    """other - alpha * input."""
def addcmul(input: Operand, tensor1: Operand, tensor2: Operand, *, value: Number = 1, out: Tensor | None = None) -> Tensor:
    """input + value * tensor1 * tensor2."""
def addcdiv(input: Operand, tensor1: Operand, tensor2: Operand, *, value: Number = 1, out: Tensor | None = None) -> Tensor:
    """input + value * tensor1 / tensor2."""
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None, out: Tensor | None = None) -> Tensor:
    """The true quotient, or with a `rounding_mode` of "floor" or "trunc" a whole one."""
def divide(input: Operand, other: Operand, *, rounding_mode: str | None = None, out: Tensor | None = None) -> Tensor:
    """The true quotient, or with a `rounding_mode` of "floor" or "trunc" a whole one."""
def true_divide(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The true quotient."""
def pow(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input raised to a power."""
def square(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input times itself. Bool gives int64."""
def positive(input: Tensor) -> Tensor:
    """The input itself."""
def round(input: Operand, *, decimals: builtins.int = 0, out: Tensor | None = None) -> Tensor:
    """The nearest multiple of 10 ** -decimals. Ties go to even."""
def hardshrink(input: Operand, lambd: builtins.float = 0.5, *, out: Tensor | None = None) -> Tensor:
    """Zero where abs(input) <= lambd, and the input elsewhere."""
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """The input where it is positive, else times `weight`: one, or one per index of axis 1."""
def gelu(input: Operand, approximate: str = "none", *, out: Tensor | None = None) -> Tensor:
    """The input times its normal CDF, or with `approximate="tanh"` the tanh form of that."""
def clamp(input: Operand, min: Operand | None = None, max: Operand | None = None, *, out: Tensor | None = None) -> Tensor:
    """The input, raised to `min` and then lowered to `max`. NaN stays NaN."""
def clip(input: Operand, min: Operand | None = None, max: Operand | None = None, *, out: Tensor | None = None) -> Tensor:
    """The input, raised to `min` and then lowered to `max`. NaN stays NaN."""
def clamp_min(input: Operand, min: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input, raised to `min`."""
def clamp_max(input: Operand, max: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input, lowered to `max`."""
def where(condition: Operand, input: Operand | None = None, other: Operand | None = None, *, out: Tensor | None = None) -> Any:
    """`input` where the condition holds, else `other`; with neither, its indices on each axis."""
def isclose(input: Operand, other: Operand, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08, equal_nan: builtins.bool = False) -> Tensor:
    """Whether each pair is equal, or finitely apart by at most atol + rtol * abs(other)."""
def allclose(input: Operand, other: Operand, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08, equal_nan: builtins.bool = False) -> builtins.bool:
    """Whether `isclose` holds everywhere."""
def equal(input: Tensor, other: Tensor) -> builtins.bool:
    """Whether the shapes and all the values are equal. NaN equals nothing."""
def real(input: Tensor) -> Tensor:
    """A view of the real parts. A real tensor is its own."""
def imag(input: Tensor) -> Tensor:
    """A view of a complex tensor's imaginary parts."""
def view_as_real(input: Tensor) -> Tensor:
    """A complex tensor as pairs of real and imaginary parts, along a new last axis."""
def view_as_complex(input: Tensor) -> Tensor:
    """Adjacent float32 or float64 pairs along the last axis, as complex numbers."""
def frexp(input: Tensor, *, out: Any = None) -> Any:
    """`(mantissa, exponent)`, such that input = mantissa * 2 ** exponent."""
def nan_to_num(input: Tensor, nan: builtins.float | None = 0.0, posinf: builtins.float | None = None, neginf: builtins.float | None = None, *, out: Tensor | None = None) -> Tensor:
    """Replaces NaN and the infinities, by default with zero and the dtype's finite extremes."""
def complex(real: Operand, imag: Operand, *, out: Tensor | None = None) -> Tensor:
    """Complex numbers from their real and imaginary parts."""
def polar(abs: Operand, angle: Operand, *, out: Tensor | None = None) -> Tensor:
    """Complex numbers from their magnitudes and angles."""
def conj_physical(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex conjugate. A real tensor gives itself."""
def conj(input: Tensor) -> Tensor:
    """The complex conjugate, as a copy and never a lazy view. A real tensor gives itself."""
def resolve_conj(input: Tensor) -> Tensor:
    """The input itself, since no conjugation or negation is ever pending."""
def resolve_neg(input: Tensor) -> Tensor:
    """The input itself, since no conjugation or negation is ever pending."""
def is_conj(input: Tensor) -> builtins.bool:
    """False, since no conjugation or negation is ever pending."""
def is_neg(input: Tensor) -> builtins.bool:
    """False, since no conjugation or negation is ever pending."""
def polygamma(n: builtins.int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`th derivative of `digamma`. Orders above 1 need SciPy."""
def mvlgamma(input: Tensor, p: builtins.int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension `p`."""
def float_power(input: Tensor | Number, exponent: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`pow` in float64, or in complex128 if either operand is complex."""
def logit(input: Operand, eps: builtins.float | None = None, *, out: Tensor | None = None) -> Tensor:
    """log(input / (1 - input)), with the input first clamped to [eps, 1 - eps] if that is given."""
def logaddexp(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """log(exp(input) + exp(other)), without overflow on the way."""
def logaddexp2(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """log2(2^input + 2^other), without overflow on the way."""
def angle(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The angle from the positive real axis, in radians: pi for a negative real number."""
def stft(input: Tensor, n_fft: builtins.int, hop_length: builtins.int | None = None, win_length: builtins.int | None = None, window: Tensor | None = None, center: builtins.bool = True, pad_mode: str = "reflect", normalized: builtins.bool = False, onesided: builtins.bool | None = None, return_complex: builtins.bool | None = None, align_to_window: builtins.bool | None = None) -> Tensor:
    """The transforms of windowed frames of a signal, as frequencies by frames."""
def istft(input: Tensor, n_fft: builtins.int, hop_length: builtins.int | None = None, win_length: builtins.int | None = None, window: Tensor | None = None, center: builtins.bool = True, normalized: builtins.bool = False, onesided: builtins.bool | None = None, length: builtins.int | None = None, return_complex: builtins.bool = False) -> Tensor:
    """The signal whose `stft` is nearest to the input, cut or padded to `length`."""
def hann_window(window_length: builtins.int, periodic: builtins.bool = True, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """One period of a cosine, from 0 to 1 and back."""
def hamming_window(window_length: builtins.int, periodic: builtins.bool = True, alpha: builtins.float = 0.54, beta: builtins.float = 0.46, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """One period of `alpha - beta * cos`."""
def blackman_window(window_length: builtins.int, periodic: builtins.bool = True, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """One period of `0.42 - 0.5 * cos(x) + 0.08 * cos(2 * x)`."""
def bartlett_window(window_length: builtins.int, periodic: builtins.bool = True, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """A triangle, from 0 to 1 and back."""
def kaiser_window(window_length: builtins.int, periodic: builtins.bool = True, beta: builtins.float = 12.0, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`i0(beta * sqrt(1 - x**2)) / i0(beta)`, for x from -1 to 1."""
def is_grad_enabled() -> builtins.bool:
    """Whether this thread is outside `no_grad`."""
def is_inference_mode_enabled() -> builtins.bool:
    """Whether this thread is inside `inference_mode`."""
def is_inference(input: Tensor) -> builtins.bool:
    """Whether the tensor, or the one that it is a view of, was made in `inference_mode`."""
def detach(input: Tensor) -> Tensor:
    """A tensor over the same memory that needs no gradient."""
def detach_(input: Tensor) -> Tensor:
    """Cuts the tensor off from its history, so that it needs no gradient."""
def gather(input: Tensor, dim: builtins.int, index: Tensor, *, sparse_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """For each element of the index, the input's at that position with `dim` replaced by it."""
def index_select(input: Tensor, dim: builtins.int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A copy of the slices along an axis that a vector of indices names."""
def take(input: Tensor, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements at these row-major positions, in the index's shape."""
def take_along_dim(input: Tensor, indices: Tensor, dim: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
    """As `gather`, but the other axes broadcast and negative indices count from the end."""
def nonzero(input: Tensor, *, as_tuple: builtins.bool = False, out: Tensor | None = None) -> Any:
    """A row of coordinates for each non-zero element, or with `as_tuple` a vector for each axis."""
def argwhere(input: Tensor) -> Tensor:
    """A row of coordinates for each non-zero element."""
def masked_fill(input: Tensor, mask: Tensor, value: Number | Tensor) -> Tensor:
    """The input with a value wherever the mask holds. The two broadcast."""
def tril(input: Tensor, diagonal: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """The matrices on the last two axes, with zeros above a diagonal."""
def triu(input: Tensor, diagonal: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """The matrices on the last two axes, with zeros below a diagonal."""
def tril_indices(row: builtins.int, col: builtins.int, offset: builtins.int = 0, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """The row and the column, as two rows, of each element that `tril` keeps."""
def triu_indices(row: builtins.int, col: builtins.int, offset: builtins.int = 0, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """The row and the column, as two rows, of each element that `triu` keeps."""
def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A vector of the elements where the mask holds. The two broadcast."""
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """The input with the source's first elements, in order, wherever the mask holds."""
def scatter(input: Tensor, dim: builtins.int, index: Tensor, src: Tensor | Number | None = None, *, value: Number | None = None, reduce: str | None = None, out: Tensor | None = None) -> Tensor:
    """The input with `src` or `value` put where `gather` would read. The last duplicate wins."""
def scatter_add(input: Tensor, dim: builtins.int, index: Tensor, src: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The input with `src` added where `gather` would read, in the index's order."""
def scatter_reduce(input: Tensor, dim: builtins.int, index: Tensor, src: Tensor, reduce: str, *, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor:
    """As `scatter_add`, for "sum", "prod", "mean", "amax" or "amin"."""
def index_add(input: Tensor, dim: builtins.int, index: Tensor, source: Tensor, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """The input with `alpha` times each slice of the source added to the slice its index names."""
def index_copy(input: Tensor, dim: builtins.int, index: Tensor, source: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The input with each slice of the source in place of the slice that its index names."""
def index_fill(input: Tensor, dim: builtins.int, index: Tensor, value: Number | Tensor) -> Tensor:
    """The input with the slices that a vector of indices names set to a value."""
def index_reduce(input: Tensor, dim: builtins.int, index: Tensor, source: Tensor, reduce: str, *, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor:
    """As `index_add`, for "prod", "mean", "amax" or "amin"."""
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: builtins.bool = False) -> Tensor:
    """The input with the source's elements written, or added, at these row-major positions."""
def index_put(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False) -> Tensor:
    """The input after `input[indices] = values`, or with every value added, duplicates too."""
def index_put_(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False) -> Tensor:
    """`index_put`, in place."""
def narrow_copy(input: Tensor, dim: builtins.int, start: builtins.int, length: builtins.int, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy of what `narrow` gives."""
def diag_embed(input: Tensor, offset: builtins.int = 0, dim1: builtins.int = -2, dim2: builtins.int = -1) -> Tensor:
    """Matrices across two new axes, of zeros but for the input's last axis on a diagonal."""
def diagflat(input: Tensor, offset: builtins.int = 0) -> Tensor:
    """A matrix of zeros, with all the input's elements on a diagonal."""
def diag(input: Tensor, diagonal: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """A copy of a matrix's diagonal, or `diagflat` of a vector."""
def select_scatter(input: Tensor, src: Tensor, dim: builtins.int, index: builtins.int) -> Tensor:
    """A copy with `src` in the place that `select` gives."""
def slice_scatter(input: Tensor, src: Tensor, dim: builtins.int = 0, start: builtins.int | None = None, end: builtins.int | None = None, step: builtins.int = 1, *, out: Tensor | None = None) -> Tensor:
    """A copy with `src` at `start:end:step` along an axis."""
def diagonal_scatter(input: Tensor, src: Tensor, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1) -> Tensor:
    """A copy with `src` in the place that `diagonal` gives."""
def as_strided_scatter(input: Tensor, src: Tensor, size: Shape, stride: Shape, storage_offset: builtins.int | None = None) -> Tensor:
    """A copy with `src` in the place that `as_strided` gives. It copies the whole storage."""
def ndenumerate(input: Any) -> Iterator[tuple[tuple[builtins.int, ...], Any]]:
    """An iterator of `(index, number)` for every element."""
def nditer(*operands: Any) -> Iterator[Any]:
    """An iterator over up to 8 broadcast tensors: tuples of numbers, or numbers for one tensor."""
def set_printoptions(precision: builtins.int | None = None, threshold: builtins.float | None = None, edgeitems: builtins.int | None = None, linewidth: builtins.int | None = None, profile: str | None = None, sci_mode: builtins.bool | None = None) -> None:
    """Sets how tensors print. The other options override a "default", "short" or "full" profile."""
def is_tensor(obj: object) -> builtins.bool:
    """Whether the object is an lmmc Tensor."""
def numel(input: Tensor) -> builtins.int:
    """The number of elements."""
def is_floating_point(input: Tensor) -> builtins.bool:
    """Whether the dtype is a real floating-point one."""
def is_complex(input: Tensor) -> builtins.bool:
    """Whether the dtype is a complex one."""
def is_signed(input: Tensor) -> builtins.bool:
    """Whether the dtype holds negative numbers."""
def is_nonzero(input: Tensor) -> builtins.bool:
    """Whether the only element is not zero."""
def is_same_size(input: Tensor, other: Tensor) -> builtins.bool:
    """Whether the two have one shape."""
def get_device(input: Tensor) -> builtins.int:
    """The index of its GPU, or -1 if it is on none."""
def from_numpy(ndarray: Array) -> Tensor:
    """A tensor over the array's memory, read-only if the array is. It keeps the array alive."""
def frombuffer(buffer: Any, *, dtype: DType, count: builtins.int = -1, offset: builtins.int = 0, requires_grad: builtins.bool = False) -> Tensor:
    """A vector over a buffer's bytes: `count` elements, or all, from `offset` bytes in."""
def asarray(obj: Any, *, dtype: DType | None = None, device: Device | None = None, copy: builtins.bool | None = None, requires_grad: builtins.bool | None = None) -> Tensor:
    """`as_tensor`, where `copy` forces or forbids a copy. Raw bytes go to `frombuffer`."""
def from_dlpack(source: Any, /, *, device: Device | None = None, copy: builtins.bool | None = None) -> Tensor:
    """A tensor over the memory of a DLPack exporter or capsule, or a copy if that cannot be. `copy` forces or forbids a copy. With `device="cpu"`, an exporter on a GPU is asked for one."""
def rebuild_tensor(version: builtins.int, dtype: str, shape: Shape, axes: Shape, data: Any, cls: type = Tensor, requires_grad: builtins.bool = False, gpu: str | None = None) -> Tensor:
    """What a pickle calls: `data` holds the elements, with `axes` nested outermost first."""
def save(obj: object, path: File | None = None, pickle_module: Any = None, pickle_protocol: builtins.int = 2, _use_new_zipfile_serialization: builtins.bool = True, *, metadata: Mapping[str, str] | None = None, format: str | None = None, f: File | None = None) -> None:
    """Writes tensors as npy, npz or safetensors, or any object as a PyTorch checkpoint. A checkpoint is always a zip archive, which PyTorch has read since 1.6."""
def load(path: File | None = None, map_location: Device | Mapping[Any, Device] | Callable[[Any, str], Any] | None = None, pickle_module: Any = None, *, weights_only: builtins.bool | None = True, mmap: builtins.bool | None = False, sparse: builtins.bool = True, encoding: str = "utf-8", errors: str = "strict", f: File | None = None) -> Any:
    """What a file or a checkpoint's folder holds. `mmap` maps it read-only. `weights_only=False` lets a PyTorch checkpoint hold any object, and so run any code. A .npz from scipy.sparse gives a sparse tensor, or with `sparse=False` the dict of its arrays."""
def load_metadata(path: File) -> dict[str, str]:
    """The metadata of a .safetensors file or a sharded checkpoint. The other formats have none."""
def rebuild_composite(kind: str, facts: dict[str, Any], parts: dict[str, Tensor]) -> Any:
    """What a pickle calls for a tensor that is made of dense parts, such as a sparse one."""
def cholesky(input: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The older `linalg.cholesky`."""
def cholesky_solve(input: Tensor, input2: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """X in A X = `input`, given the Cholesky factor of A."""
def cholesky_inverse(input: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The inverse of A, given its Cholesky factor."""
def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
def slogdet(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The sign of each determinant, and the logarithm of its magnitude."""
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant, which is NaN for a negative real one."""
def svd(input: Tensor, some: builtins.bool = True, compute_uv: builtins.bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
    """The older `linalg.svd`, which gives V itself, and is reduced unless told otherwise."""
def pinverse(input: Tensor, rcond: builtins.float = 1e-15) -> Tensor:
    """The older `linalg.pinv`."""
def svd_lowrank(A: Tensor, q: builtins.int | None = 6, niter: builtins.int | None = 2, M: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
    """`(U, S, V)` of rank `q`, such that `A - M` is about `U @ diag(S) @ V.mH`. It is random."""
def pca_lowrank(A: Tensor, q: builtins.int | None = None, center: builtins.bool = True, niter: builtins.int = 2) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of rows less their mean. The columns of `V` are the principal directions."""
def lu(A: Tensor, pivot: builtins.bool = True, get_infos: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """The older `linalg.lu_factor_ex`, which gives `info` only if asked."""
def lu_unpack(LU_data: Tensor, LU_pivots: Tensor, unpack_data: builtins.bool = True, unpack_pivots: builtins.bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
    """P, L and U from what `linalg.lu_factor` gives; those not asked for are empty."""
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The older `linalg.lu_solve`, which takes B first."""
def matrix_power(input: Tensor, n: builtins.int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix to a whole power, which may be negative."""
def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each matrix."""
def qr(input: Tensor, some: builtins.bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
    """The older `linalg.qr`, which is reduced if `some`."""
def geqrf(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """R with Q's reflectors below it, and their scales, as LAPACK packs them."""
def orgqr(input: Tensor, input2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
def ormqr(input: Tensor, input2: Tensor, input3: Tensor, left: builtins.bool = True, transpose: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Q or its adjoint, from what `geqrf` gives, times `input3`; or if not `left`, the reverse."""
def inverse(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix."""
def triangular_solve(input: Tensor, A: Tensor, upper: builtins.bool = True, transpose: builtins.bool = False, unitriangular: builtins.bool = False, *, out: Sequence[Tensor] | None = None) -> Any:
    """The older `linalg.solve_triangular`, which takes B first and also gives a copy of A."""
def selu(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1."""
def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
def celu(input: Tensor, alpha: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """The input where it is positive, else alpha expm1(input / alpha)."""
def celu_(input: Tensor, alpha: builtins.float = 1.0) -> Tensor:
    """`celu`, in place."""
def threshold(input: Tensor, threshold: builtins.float, value: builtins.float, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The value where input <= threshold, and the input elsewhere."""
def threshold_(input: Tensor, threshold: builtins.float, value: builtins.float) -> Tensor:
    """`threshold`, in place."""
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[i] @ input2 + bias[i]` for each output i, from vectors on the last axes."""
def pairwise_distance(x1: Tensor, x2: Tensor, p: builtins.float = 2.0, eps: builtins.float = 1e-06, keepdim: builtins.bool = False) -> Tensor:
    """The norm of order `p` of `x1 - x2 + eps`, along the last axis."""
def pdist(input: Tensor, p: builtins.float = 2) -> Tensor:
    """The distance of order `p` from each row of a matrix to each later one, as a vector."""
def rrelu(input: Tensor, lower: builtins.float = 0.125, upper: builtins.float = 1 / 3, training: builtins.bool = False, inplace: builtins.bool = False) -> Tensor:
    """`leaky_relu` with a uniform draw as each slope, or outside training their mean."""
def rrelu_(input: Tensor, lower: builtins.float = 0.125, upper: builtins.float = 1 / 3, training: builtins.bool = False) -> Tensor:
    """`rrelu`, in place."""
def layer_norm(input: Tensor, normalized_shape: Sizes, weight: Tensor | None = None, bias: Tensor | None = None, eps: builtins.float = 1e-05) -> Tensor:
    """(input - mean) / sqrt(variance + eps) * weight + bias, over the last axes."""
def rms_norm(input: Tensor, normalized_shape: Sizes, weight: Tensor | None = None, eps: builtins.float | None = None) -> Tensor:
    """input / sqrt(mean(input^2) + eps) * weight, over the last axes."""
def group_norm(input: Tensor, num_groups: builtins.int, weight: Tensor | None = None, bias: Tensor | None = None, eps: builtins.float = 1e-05) -> Tensor:
    """Normalises each group of adjacent channels, in each item of the batch."""
def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """beta * input + alpha * mm(mat1, mat2). A zero factor ignores even NaN."""
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """beta * input + alpha * mv(mat, vec). A zero factor ignores even NaN."""
def baddbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """beta * input + alpha * bmm(batch1, batch2). A zero factor ignores even NaN."""
def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """beta * input + alpha * bmm(batch1, batch2).sum(0). A zero factor ignores even NaN."""
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """beta * input + alpha * outer(vec1, vec2). A zero factor ignores even NaN."""
def cdist(x1: Tensor, x2: Tensor, p: builtins.float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Tensor:
    """The distance of order `p` from each row of `x1` to each of `x2`. Earlier axes broadcast."""
def einsum(*args: Any) -> Tensor:
    """Einstein summation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2])`."""
def mm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of two matrices."""
def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The products of two equally long batches of matrices."""
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
def vdot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sum of products of two vectors, with the first conjugated."""
def inner(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sum of products over the last axis of each. A 0-d tensor just multiplies."""
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of products of each element of one vector with each of another."""
def ger(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of products of each element of one vector with each of another."""
def tensordot(a: Tensor, b: Tensor, dims: Any = 2, out: Tensor | None = None) -> Tensor:
    """The sum of products over a's last `dims` axes and b's first, or over two lists of axes."""
def kron(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The Kronecker product: a block of `other` for each element of the input, scaled by it."""
def cross(input: Tensor, other: Tensor, dim: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
    """`linalg.cross`, by default along the input's first axis of size 3."""
def quantize_per_tensor(input: Any, scale: Any, zero_point: Any, dtype: Any) -> Any:
    """Rounds `input / scale + zero_point` to qint8, quint8 or qint32, for a tensor or a list."""
def quantize_per_channel(input: Tensor, scales: Tensor, zero_points: Tensor, axis: builtins.int, dtype: Any) -> Tensor:
    """`quantize_per_tensor`, with a scale and a zero point for each index along an axis."""
def dequantize(input: Tensor | QuantizedTensor | Sequence[Tensor]) -> Any:
    """What a quantized tensor stands for, or each of a list does, as float32."""
def int_repr(input: Tensor) -> Tensor:
    """A copy of a quantized tensor's codes, as int8, uint8 or int32."""
def q_scale(input: Tensor) -> builtins.float:
    """The step between codes, of a tensor that is quantized as a whole."""
def q_zero_point(input: Tensor) -> builtins.int:
    """The code for zero, of a tensor that is quantized as a whole."""
def q_per_channel_scales(input: Tensor) -> Tensor:
    """A copy of each channel's step between codes."""
def q_per_channel_zero_points(input: Tensor) -> Tensor:
    """A copy of each channel's code for zero."""
def q_per_channel_axis(input: Tensor) -> builtins.int:
    """The axis along which the scales and the zero points run."""
def quantize(input: Tensor | Module, format: str, group_size: builtins.int = 32) -> Any:
    """The weights as int8, int4, fp8 or fp4, with a scale for each group along the last axis. A module has its Linear and Embedding weights swapped in place, and is given back."""
def rand(size: Sizes, *sizes: builtins.int, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """Uniform numbers in [0, 1)."""
def randn(size: Sizes, *sizes: builtins.int, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """Normal numbers of mean 0 and variance 1."""
def randint(low: builtins.int | None = None, high: builtins.int | Shape | None = None, size: Shape | None = None, *, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """Uniform integers in [low, high), as `randint(high, size)` or `randint(low, high, size)`."""
def randperm(n: builtins.int, *, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """The integers below `n`, in a random order."""
def rand_like(input: Tensor, *, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`rand`, with the input's shape, dtype and order in memory."""
def randn_like(input: Tensor, *, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`randn`, with the input's shape, dtype and order in memory."""
def randint_like(input: Tensor, low: builtins.int | None = None, high: builtins.int | None = None, *, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, memory_format: memory_format | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """`randint`, with the input's shape, dtype and order in memory."""
def normal(mean: Tensor | builtins.float = 0.0, std: Tensor | builtins.float = 1.0, size: Shape | None = None, *, generator: Generator | None = None, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """Normal numbers, for tensors of means or deviations that broadcast, or of a given size."""
def bernoulli(input: Tensor, p: builtins.float | None = None, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """Ones and zeros, each one with the chance that the input gives, or else with `p`."""
def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    """Poisson counts at the rates in the input."""
def multinomial(input: Tensor, num_samples: builtins.int, replacement: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
    """Indices drawn in proportion to a vector of weights, or to each row of a matrix."""
def manual_seed(seed: builtins.int) -> Generator:
    """Seeds the default generator. The stream is repeatable, but it is not PyTorch's."""
def seed() -> builtins.int:
    """Gives the default generator an unpredictable seed, and returns that."""
def initial_seed() -> builtins.int:
    """The default generator's latest seed."""
def get_rng_state() -> Tensor:
    """The default generator's position, as bytes in a tensor."""
def set_rng_state(new_state: Tensor) -> None:
    """Returns the default generator to a position that `get_rng_state` gave."""
def diff(input: Tensor, n: builtins.int = 1, dim: builtins.int = -1, prepend: Tensor | None = None, append: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """Each element less the one before, `n` times over, after joining on the given ends."""
def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: builtins.float | None = None, dim: builtins.int = -1) -> Tensor:
    """The integral by the trapezoidal rule, of samples at the points `x`, or `dx` or 1 apart."""
def trapz(y: Tensor, x: Tensor | None = None, *, dx: builtins.float | None = None, dim: builtins.int = -1) -> Tensor:
    """The integral by the trapezoidal rule, of samples at the points `x`, or `dx` or 1 apart."""
def cumulative_trapezoid(y: Tensor, x: Tensor | None = None, *, dx: builtins.float | None = None, dim: builtins.int = -1) -> Tensor:
    """`trapezoid` up to each sample after the first."""
def gradient(input: Tensor, *, spacing: Tensor | Number | list[Any] | tuple[Any, ...] | None = None, dim: Axes = None, edge_order: builtins.int = 1) -> tuple[Tensor, ...]:
    """The derivative along each axis by central differences, from its spacing or coordinates."""
def norm(input: Tensor, p: builtins.float | str | None = "fro", dim: Axes = None, keepdim: builtins.bool = False, out: Tensor | None = None, dtype: DType | None = None) -> Tensor:
    """`linalg.vector_norm` of order `p`, which is 2 for 'fro'; or for 'nuc' the nuclear norm."""
def dist(input: Tensor, other: Tensor, p: builtins.float = 2) -> Tensor:
    """The norm of order `p` of `input - other`."""
def renorm(input: Tensor, p: builtins.float, dim: builtins.int, maxnorm: builtins.float, *, out: Tensor | None = None) -> Tensor:
    """Scales down each slice along an axis whose norm of order `p` is above `maxnorm`."""
def cosine_similarity(x1: Tensor, x2: Tensor, dim: builtins.int = 1, eps: builtins.float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis. No norm counts as less than `eps`."""
def sum(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """The sum over some axes, or all. Bool and integers give 64 bits unless `dtype` says not."""
def mean(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """The mean over some axes, or all. Integers need a floating `dtype`."""
def nansum(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """`sum`, with NaN taken as zero."""
def prod(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """The product over some axes, or all. Its dtype is that of `sum`."""
def all(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Whether every element is non-zero, over some axes or all. uint8 gives uint8."""
def any(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """Whether some element is non-zero, over some axes or all. uint8 gives uint8."""
def count_nonzero(input: Tensor, dim: Axes = None) -> Tensor:
    """How many elements are non-zero, over some axes or all."""
def min(input: Tensor, dim: builtins.int | Tensor | None = None, keepdim: builtins.bool = False, *, other: Tensor | None = None, out: Any = None) -> Any:
    """The least element; along one axis, `(values, indices)`; with a tensor, `minimum`."""
def max(input: Tensor, dim: builtins.int | Tensor | None = None, keepdim: builtins.bool = False, *, other: Tensor | None = None, out: Any = None) -> Any:
    """The greatest element; along one axis, `(values, indices)`; with a tensor, `maximum`."""
def cumsum(input: Tensor, dim: builtins.int, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """The running sum along an axis. Bool and integers give 64 bits unless `dtype` says not."""
def cumprod(input: Tensor, dim: builtins.int, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """The running product along an axis. Bool and integers give 64 bits unless `dtype` says not."""
def cummin(input: Tensor, dim: builtins.int, *, out: Any = None) -> Any:
    """`(values, indices)` of the least element so far: the latest among ties. NaN wins."""
def cummax(input: Tensor, dim: builtins.int, *, out: Any = None) -> Any:
    """`(values, indices)` of the greatest element so far: the latest among ties. NaN wins."""
def logcumsumexp(input: Tensor, dim: builtins.int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the running sum of exponentials, without overflow."""
def softmax(input: Tensor, dim: builtins.int, dtype: DType | None = None, *, out: Tensor | None = None) -> Tensor:
    """The exponentials, scaled to sum to 1 along an axis."""
def log_softmax(input: Tensor, dim: builtins.int, dtype: DType | None = None, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
def var(input: Tensor, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: builtins.float | None = None, out: Tensor | None = None) -> Tensor:
    """The variance over some axes, or all. It divides by the count less `correction`, or less 1."""
def std(input: Tensor, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: builtins.float | None = None, out: Tensor | None = None) -> Tensor:
    """The square root of `var`."""
def logsumexp(input: Tensor, dim: Axes, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """`log(sum(exp(input)))` over some axes, without overflow."""
def nanmean(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """The mean of all but NaN, over some axes or all."""
def aminmax(input: Tensor, *, dim: Axes = None, keepdim: builtins.bool = False, out: Any = None) -> Any:
    """`(min, max)`: the least and greatest values over some axes, or all."""
def var_mean(input: Tensor, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: builtins.float | None = None) -> tuple[Tensor, Tensor]:
    """`var` and `mean`."""
def std_mean(input: Tensor, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: builtins.float | None = None) -> tuple[Tensor, Tensor]:
    """`std` and `mean`."""
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
def cov(input: Tensor, *, correction: builtins.int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None) -> Tensor:
    """The covariances of rows. `fweights` repeat the columns, and `aweights` weigh them."""
def corrcoef(input: Tensor) -> Tensor:
    """Pearson's correlation coefficients of rows."""
def neg(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The negation."""
def negative(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The negation."""
def abs(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The absolute value."""
def absolute(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The absolute value."""
def sqrt(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The square root."""
def exp(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The exponential."""
def log(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The natural logarithm."""
def sin(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The sine, of radians."""
def cos(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The cosine, of radians."""
def tanh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
def erf(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The error function."""
def relu(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input where it is positive, and zero elsewhere."""
def sigmoid(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The logistic function, 1 / (1 + exp(-input))."""
def silu(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input times its sigmoid."""
def bitwise_not(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Every bit flipped; logical not for bool."""
def mul(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The product."""
def multiply(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The product."""
def floor_divide(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The quotient, rounded down."""
def remainder(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The remainder with the divisor's sign."""
def fmod(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The remainder with the dividend's sign."""
def eq(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input == other."""
def ne(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input != other."""
def not_equal(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input != other."""
def lt(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input < other."""
def less(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input < other."""
def le(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input <= other."""
def less_equal(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input <= other."""
def gt(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input > other."""
def greater(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input > other."""
def ge(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input >= other."""
def greater_equal(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether input >= other."""
def bitwise_and(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The bits set in both."""
def bitwise_or(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The bits set in either."""
def bitwise_xor(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The bits set in exactly one."""
def bitwise_left_shift(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """A left shift; a count out of range gives 0."""
def bitwise_right_shift(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """A right shift that keeps the sign."""
def minimum(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The lesser of each pair, or NaN if either is."""
def maximum(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The greater of each pair, or NaN if either is."""
def amin(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The least value over axes."""
def amax(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The greatest value over axes."""
def argmin(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The row-major index of the first least value over axes."""
def argmax(input: Tensor, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The row-major index of the first greatest value over axes."""
def dot(input: Operand, tensor: Operand, *, out: Tensor | None = None) -> Tensor:
    """The sum of products of two vectors."""
def matmul(input: Operand | QuantizedTensor, other: Operand | QuantizedTensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix product over the last two axes; earlier ones broadcast."""
def rsqrt(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The reciprocal of the square root."""
def exp2(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Two raised to the input."""
def expm1(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """exp(input) - 1, accurate near zero."""
def log2(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 2."""
def log10(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 10."""
def log1p(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """log(1 + input), accurate near zero."""
def tan(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The tangent, of radians."""
def sinc(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """sin(pi input) / (pi input), and 1 at zero."""
def asin(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse sine."""
def arcsin(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse sine."""
def acos(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse cosine."""
def arccos(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse cosine."""
def atan(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse tangent."""
def arctan(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse tangent."""
def atan2(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The angle of the point with x = other and y = input."""
def arctan2(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The angle of the point with x = other and y = input."""
def hypot(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """sqrt(input^2 + other^2), without overflow on the way."""
def sinh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic sine."""
def cosh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic cosine."""
def asinh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic sine."""
def arcsinh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic sine."""
def acosh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic cosine."""
def arccosh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic cosine."""
def atanh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic tangent."""
def arctanh(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic tangent."""
def xlogy(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """input log(other), or 0 where input is 0 and other is no NaN."""
def erfc(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """1 - erf(input), accurate where that is small."""
def erfinv(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The inverse of the error function."""
def lgamma(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the gamma function's magnitude."""
def digamma(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The derivative of lgamma."""
def i0(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
def ceil(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The least whole number that is not less."""
def floor(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The greatest whole number that is not greater."""
def trunc(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The whole part, toward zero."""
def fix(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The whole part, toward zero."""
def frac(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input less its whole part."""
def sign(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """-1, 0 or 1; NaN stays NaN."""
def sgn(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """`sign`, and for a complex number its direction."""
def signbit(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether the sign bit is set, as it is in -0.0."""
def reciprocal(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """1 / input."""
def deg2rad(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Degrees as radians."""
def rad2deg(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Radians as degrees."""
def isnan(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether either part is NaN."""
def isinf(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether either part is infinite."""
def isfinite(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether no part is infinite or NaN."""
def isneginf(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether it is minus infinity."""
def isposinf(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether it is plus infinity."""
def isreal(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether the imaginary part is zero."""
def logical_not(input: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether it is zero."""
def logical_and(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether neither is zero."""
def logical_or(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether either is not zero."""
def logical_xor(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether exactly one is zero."""
def copysign(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The input's magnitude with the other's sign."""
def nextafter(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The next float from the input toward the other."""
def fmin(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The lesser of each pair, passing over NaN."""
def fmax(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The greater of each pair, passing over NaN."""
def gcd(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The greatest common divisor."""
def lcm(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The least common multiple."""
def heaviside(input: Operand, values: Operand, *, out: Tensor | None = None) -> Tensor:
    """0 below zero, 1 above it, and `values` at zero."""
def ldexp(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """input * 2 ** other, exact for a whole power."""
def lerp(input: Operand, end: Operand, weight: Operand, *, out: Tensor | None = None) -> Tensor:
    """input + weight * (end - input), exact at 0 and 1."""
def igamma(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The regularised lower incomplete gamma function P(input, other)."""
def igammac(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The regularised upper incomplete gamma function, 1 - `igamma`."""
def get_num_threads() -> builtins.int:
    """How many threads one op may use, counting the caller's."""
def set_num_threads(count: builtins.int, /) -> None:
    """Sets how many threads one op may use, 1 to 256. Results do not depend on it."""
def get_isa() -> str:
    """The instruction set in use: "baseline", "avx2" or "avx512". `LMMC_ISA` forces one."""
def memory_stats() -> dict[str, builtins.int]:
    """`live_bytes` held by tensors, and `cached_bytes` of freed blocks kept for reuse."""
def empty_cache() -> None:
    """Gives the cached blocks back to the system."""
def get_include() -> str:
    """The directory to add to the C compiler's include path, for C and Cython code."""
def set_float32_matmul_precision(precision: str) -> None:
    """Takes "highest", "high" or "medium". Products have float32's full precision at each."""
def get_float32_matmul_precision() -> str:
    """What `set_float32_matmul_precision` was last given."""
def use_deterministic_algorithms(mode: builtins.bool, *, warn_only: builtins.bool = False) -> None:
    """Notes the wish. Every op gives the same result from the same inputs in any case."""
def are_deterministic_algorithms_enabled() -> builtins.bool:
    """The `mode` that `use_deterministic_algorithms` was last given."""
def is_deterministic_algorithms_warn_only_enabled() -> builtins.bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given."""
def broadcast_to(input: Tensor, size: Sizes, *sizes: builtins.int) -> Tensor:
    """`expand`, under NumPy's name."""
def broadcast_shapes(*shapes: Sizes) -> Size:
    """The shape that tensors of these shapes broadcast to."""
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """The tensors, expanded to one shape."""
def cat(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """The tensors end to end along an axis. One of shape (0,) fits with any."""
def concat(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """The tensors end to end along an axis. One of shape (0,) fits with any."""
def concatenate(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """The tensors end to end along an axis. One of shape (0,) fits with any."""
def stack(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
    """Tensors of one shape, joined along a new axis."""
def flip(input: Tensor, dims: Sizes, *axes: builtins.int) -> Tensor:
    """A copy that is reversed along the given axes. A slice with step -1 gives a view."""
def tile(input: Tensor, dims: Sizes, *sizes: builtins.int) -> Tensor:
    """As `repeat`, but leading axes that have no count are kept as they are."""
def flipud(input: Tensor) -> Tensor:
    """A copy that is reversed along axis 0."""
def fliplr(input: Tensor) -> Tensor:
    """A copy that is reversed along axis 1."""
def rot90(input: Tensor, k: builtins.int = 1, dims: Shape = (0, 1)) -> Tensor:
    """A copy after `k` quarter turns, each from the first of two axes towards the second."""
def roll(input: Tensor, shifts: Sizes, dims: Axes = None) -> Tensor:
    """A copy shifted round along each of some axes, or with none in row-major order."""
def repeat_interleave(input: Tensor | None = None, repeats: Tensor | builtins.int | None = None, dim: builtins.int | None = None, *, output_size: builtins.int | None = None) -> Tensor:
    """As the method. Given only counts, each position as often as its count says."""
def nonzero_static(input: Tensor, *, size: builtins.int, fill_value: builtins.int = -1, out: Tensor | None = None) -> Tensor:
    """What `nonzero` gives, cut or padded to `size` rows."""
def as_strided_(input: Tensor, size: Shape, stride: Shape, storage_offset: builtins.int | None = None) -> Tensor:
    """`as_strided`, in place."""
def resize_as_(input: Tensor, the_template: Tensor, *, memory_format: memory_format | None = None) -> Tensor:
    """`resize_`, to another tensor's shape."""
def narrow(input: Tensor, dim: builtins.int, start: builtins.int | Tensor, length: builtins.int) -> Tensor:
    """A view of `length` positions along an axis, from `start`."""
def split(tensor: Tensor, split_size_or_sections: Sizes, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """Views along an axis: of the listed sizes, or of one size with perhaps a shorter last."""
def unsafe_split(input: Tensor, split_size: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """`split` by one size. It is as safe as that here."""
def split_with_sizes(input: Tensor, split_sizes: Shape, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """Views of the listed sizes along an axis."""
def unsafe_split_with_sizes(input: Tensor, split_sizes: Shape, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """Views of the listed sizes along an axis."""
def chunk(input: Tensor, chunks: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """At most `chunks` views of one size along an axis, with perhaps a shorter last."""
def unsafe_chunk(input: Tensor, chunks: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """At most `chunks` views of one size along an axis, with perhaps a shorter last."""
def tensor_split(input: Tensor, indices_or_sections: Sizes | Tensor | None = None, dim: builtins.int = 0, *, sections: builtins.int | None = None, indices: Shape | None = None, tensor_indices_or_sections: Tensor | None = None) -> tuple[Tensor, ...]:
    """Views along an axis: so many, with sizes within 1 of each other, or cut at the indices."""
def hsplit(input: Tensor, indices_or_sections: Sizes | None = None, *more: builtins.int, sections: builtins.int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
    """`tensor_split` along axis 1, or a vector's only one. Sections must be equal."""
def vsplit(input: Tensor, indices_or_sections: Sizes | None = None, *more: builtins.int, sections: builtins.int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
    """`tensor_split` along axis 0. Sections must be equal."""
def dsplit(input: Tensor, indices_or_sections: Sizes | None = None, *more: builtins.int, sections: builtins.int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
    """`tensor_split` along axis 2. Sections must be equal."""
def unbind(input: Tensor, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """The view at each index of an axis, without that axis."""
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors side by side: joined along axis 1, or end to end if they are vectors."""
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 0, a vector as one row."""
def row_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 0, a vector as one row."""
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 2, after `atleast_3d`."""
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 1, a vector as one column."""
def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix of zeros with the given ones corner to corner, a vector as one row."""
def reshape(input: Tensor, shape: Sizes, *sizes: builtins.int) -> Tensor:
    """The elements in another shape, where one size may be -1: a view if possible, else a copy."""
def flatten(input: Tensor, start_dim: builtins.int = 0, end_dim: builtins.int = -1) -> Tensor:
    """`reshape`, with the axes from `start_dim` to `end_dim` merged into one."""
def ravel(input: Tensor) -> Tensor:
    """The elements as a contiguous vector: a view if the input is contiguous, else a copy."""
def unflatten(input: Tensor, dim: builtins.int, sizes: Shape) -> Tensor:
    """A view with one axis cut into several, where one size may be -1."""
def permute(input: Tensor, dims: Sizes, *axes: builtins.int) -> Tensor:
    """A view with the axes in the given order."""
def movedim(input: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    """A view with some axes moved to new places, and the rest in their old order."""
def moveaxis(input: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    """A view with some axes moved to new places, and the rest in their old order."""
def transpose(input: Tensor, dim0: builtins.int, dim1: builtins.int) -> Tensor:
    """A view with two axes swapped."""
def swapdims(input: Tensor, dim0: builtins.int, dim1: builtins.int) -> Tensor:
    """A view with two axes swapped."""
def swapaxes(input: Tensor, axis0: builtins.int, axis1: builtins.int) -> Tensor:
    """`transpose`, under NumPy's names."""
def t(input: Tensor) -> Tensor:
    """The transpose of a matrix. A vector or a 0-d tensor keeps its shape."""
def adjoint(input: Tensor) -> Tensor:
    """The conjugate transpose over the last two axes: a view, but a copy if complex."""
def diagonal(input: Tensor, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1) -> Tensor:
    """A view of the diagonal across two axes, which give way to a new last one."""
def select(input: Tensor, dim: builtins.int, index: builtins.int) -> Tensor:
    """The view at one index of an axis, without that axis."""
def squeeze(input: Tensor, dim: Axes = None, *axes: builtins.int) -> Tensor:
    """A view without the axes of size 1: all of them, or those among the given ones."""
def unsqueeze(input: Tensor, dim: builtins.int) -> Tensor:
    """A view with a new axis of size 1 at `dim`."""
def as_strided(input: Tensor, size: Shape, stride: Shape, storage_offset: builtins.int | None = None) -> Tensor:
    """A view with any sizes and strides that stay inside the storage."""
def histc(input: Tensor, bins: builtins.int = 100, min: builtins.float = 0, max: builtins.float = 0, *, out: Tensor | None = None) -> Tensor:
    """The counts in equal bins from `min` to `max`, or if those are equal over the whole range."""
def histogram(input: Tensor, bins: builtins.int | Tensor = 100, *, range: Sequence[builtins.float] | None = None, weight: Tensor | None = None, density: builtins.bool = False, out: Any = None) -> Any:
    """`(hist, bin_edges)`, from a number of bins or their edges. The last includes its right."""
def histogramdd(input: Tensor, bins: builtins.int | Sequence[builtins.int] | Sequence[Tensor], range: Sequence[builtins.float] | None = None, weight: Tensor | None = None, density: builtins.bool = False) -> Any:
    """`histogram` of the points along the last axis, with bins and a range for each coordinate."""
def quantile(input: Tensor, q: Tensor | builtins.float, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, interpolation: str = "linear", out: Tensor | None = None) -> Tensor:
    """The value a fraction `q` of the way up an axis, or all. A vector `q` gives a first axis."""
def nanquantile(input: Tensor, q: Tensor | builtins.float, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, interpolation: str = "linear", out: Tensor | None = None) -> Tensor:
    """`quantile` of the elements that are not NaN."""
def unique(input: Tensor, sorted: builtins.bool = True, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: builtins.int | None = None) -> Any:
    """The distinct elements or slices, always sorted; if asked, where each went and how many."""
def unique_consecutive(input: Tensor, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: builtins.int | None = None) -> Any:
    """`unique`, but it merges only equal neighbours, and does not sort."""
def isin(elements: Tensor | Number, test_elements: Tensor | Number, *, assume_unique: builtins.bool = False, invert: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """Whether each element equals one of `test_elements`."""
def sort(input: Tensor, dim: builtins.int = -1, descending: builtins.bool = False, *, stable: builtins.bool | None = False, out: Any = None) -> Any:
    """`(values, indices)` in order along an axis. It is always stable, and NaN is the greatest."""
def argsort(input: Tensor, dim: builtins.int = -1, descending: builtins.bool = False, *, stable: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The indices that `sort` gives."""
def msort(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The values in order along the first axis."""
def topk(input: Tensor, k: builtins.int, dim: builtins.int = -1, largest: builtins.bool = True, sorted: builtins.bool = True, *, out: Any = None) -> Any:
    """`(values, indices)` of the `k` greatest or least along an axis, always as `sort` has them."""
def kthvalue(input: Tensor, k: builtins.int, dim: builtins.int = -1, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
    """`(values, indices)` of the `k`-th least along an axis, counting from 1."""
def median(input: Tensor, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
    """The lower median, or NaN if there is one; along an axis, `(values, indices)`."""
def nanmedian(input: Tensor, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
    """`median` of the elements that are not NaN."""
def mode(input: Tensor, dim: builtins.int = -1, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
    """`(values, indices)` of the commonest along an axis: the least such, where it last occurs."""
def searchsorted(sorted_sequence: Tensor, input: Tensor | Number, *, out_int32: builtins.bool = False, right: builtins.bool = False, side: str | None = None, sorter: Tensor | None = None, out: Tensor | None = None) -> Tensor:
    """Where each value would go in a sorted row: before its equals, or on the right after them."""
def bucketize(input: Tensor | Number, boundaries: Tensor, *, out_int32: builtins.bool = False, right: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`searchsorted` in a vector of boundaries."""
def bincount(input: Tensor, weights: Tensor | None = None, minlength: builtins.int = 0) -> Tensor:
    """How often each of 0, 1, 2, ... occurs in a vector of integers, or the sum of its weights."""
def adaptive_avg_pool1d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None]) -> Tensor:
    """The means of signals (N, C, L) over a grid of the given size. None keeps a size."""
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates volumes (N, C, D, H, W) with filters (F, C / groups, KD, KH, KW)."""
def conv_transpose1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0, groups: builtins.int = 1, dilation: Sizes = 1) -> Tensor:
    """The adjoint of `conv1d`, for signals (N, C, L) and filters (C, F / groups, K)."""
def conv_transpose2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0, groups: builtins.int = 1, dilation: Sizes = 1) -> Tensor:
    """The adjoint of `conv2d`, for images (N, C, H, W) and filters (C, F / groups, KH, KW)."""
def conv_transpose3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0, groups: builtins.int = 1, dilation: Sizes = 1) -> Tensor:
    """The adjoint of `conv3d`, for volumes and filters (C, F / groups, KD, KH, KW)."""
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates signals (N, C, L) with filters (F, C / groups, K). N may be absent."""
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates images (N, C, H, W) with filters (F, C / groups, KH, KW). N may be absent."""
def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: builtins.int = 0) -> Tensor:
    """`conv1d` of signals (L, N, C) with filters (K, C, F), which gives (L, N, F)."""
def avg_pool1d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True) -> Tensor:
    """The mean of each window of signals (N, C, L)."""
def pixel_shuffle(input: Tensor, upscale_factor: builtins.int) -> Tensor:
    """From (..., C * r * r, H, W) to (..., C, H * r, W * r)."""
def pixel_unshuffle(input: Tensor, downscale_factor: builtins.int) -> Tensor:
    """From (..., C, H * r, W * r) to (..., C * r * r, H, W)."""
def channel_shuffle(input: Tensor, groups: builtins.int) -> Tensor:
    """The channels of (N, C, ...), taken from each of the groups in turn."""
def native_channel_shuffle(input: Tensor, groups: builtins.int) -> Tensor:
    """The channels of (N, C, ...), taken from each of the groups in turn."""
def max_pool1d(input: Tensor, kernel_size: Sizes, stride: Sizes = (), padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False) -> Tensor:
    """`nn.functional.max_pool1d`, without indices."""
def max_pool2d(input: Tensor, kernel_size: Sizes, stride: Sizes = (), padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False) -> Tensor:
    """`nn.functional.max_pool2d`, without indices."""
def max_pool3d(input: Tensor, kernel_size: Sizes, stride: Sizes = (), padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False) -> Tensor:
    """`nn.functional.max_pool3d`, without indices."""
def adaptive_max_pool1d(input: Tensor, output_size: Sizes) -> Any:
    """`nn.functional.adaptive_max_pool1d`, with indices."""
def constant_pad_nd(input: Tensor, pad: Shape, value: Number = 0) -> Tensor:
    """`nn.functional.pad`, with a constant."""
def grid_sampler(input: Tensor, grid: Tensor, interpolation_mode: builtins.int, padding_mode: builtins.int, align_corners: builtins.bool) -> Tensor:
    """`nn.functional.grid_sample`, with its modes as numbers."""
abs_ = Tensor.abs_
acos_ = Tensor.acos_
acosh_ = Tensor.acosh_
addmv_ = Tensor.addmv_
arccos_ = Tensor.arccos_
arccosh_ = Tensor.arccosh_
arcsin_ = Tensor.arcsin_
arcsinh_ = Tensor.arcsinh_
arctan_ = Tensor.arctan_
arctanh_ = Tensor.arctanh_
asin_ = Tensor.asin_
asinh_ = Tensor.asinh_
atan_ = Tensor.atan_
atanh_ = Tensor.atanh_
ceil_ = Tensor.ceil_
clamp_ = Tensor.clamp_
clamp_max_ = Tensor.clamp_max_
clamp_min_ = Tensor.clamp_min_
clip_ = Tensor.clip_
conj_physical_ = Tensor.conj_physical_
cos_ = Tensor.cos_
cosh_ = Tensor.cosh_
deg2rad_ = Tensor.deg2rad_
erf_ = Tensor.erf_
erfc_ = Tensor.erfc_
exp2_ = Tensor.exp2_
exp_ = Tensor.exp_
expm1_ = Tensor.expm1_
fill_ = Tensor.fill_
fix_ = Tensor.fix_
floor_ = Tensor.floor_
frac_ = Tensor.frac_
gcd_ = Tensor.gcd_
i0_ = Tensor.i0_
lcm_ = Tensor.lcm_
ldexp_ = Tensor.ldexp_
log10_ = Tensor.log10_
log1p_ = Tensor.log1p_
log2_ = Tensor.log2_
log_ = Tensor.log_
logit_ = Tensor.logit_
nan_to_num_ = Tensor.nan_to_num_
neg_ = Tensor.neg_
negative_ = Tensor.negative_
rad2deg_ = Tensor.rad2deg_
reciprocal_ = Tensor.reciprocal_
relu_ = Tensor.relu_
round_ = Tensor.round_
rsqrt_ = Tensor.rsqrt_
sigmoid_ = Tensor.sigmoid_
sin_ = Tensor.sin_
sinc_ = Tensor.sinc_
sinh_ = Tensor.sinh_
sqrt_ = Tensor.sqrt_
square_ = Tensor.square_
tan_ = Tensor.tan_
tanh_ = Tensor.tanh_
trunc_ = Tensor.trunc_
xlogy_ = Tensor.xlogy_
zero_ = Tensor.zero_
