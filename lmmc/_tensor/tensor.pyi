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

class Tensor:
    def __init__(self, *args: Any, device: Device | None = None) -> None: ...
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """Runs the op, and gives its results this class. An override may call it by `super()`."""
    @property
    def shape(self) -> Size:
        """The size of each axis."""
    @property
    def ndim(self) -> builtins.int:
        """The number of axes."""
    @property
    def dtype(self) -> _dtype:
        """The element type."""
    @property
    def device(self) -> _device:
        """Where its memory is."""
    @property
    def itemsize(self) -> builtins.int:
        """Bytes per element."""
    @property
    def nbytes(self) -> builtins.int:
        """The number of elements times their size."""
    @property
    def readonly(self) -> builtins.bool:
        """Whether writes are refused, as they are to a view of read-only memory."""
    @property
    def owns_data(self) -> builtins.bool:
        """Whether the memory was allocated for this tensor: false for a view."""
    @property
    def base(self) -> Any:
        """The tensor or array whose memory this is a view of, or None."""
    def __len__(self) -> builtins.int: ...
    def __getitem__(self, index: Any) -> Tensor: ...
    def __setitem__(self, index: Any, value: Any) -> None: ...
    def __delitem__(self, index: Any) -> None: ...
    def __hash__(self) -> builtins.int: ...
    def __bool__(self) -> builtins.bool: ...
    def __int__(self) -> builtins.int: ...
    def __float__(self) -> builtins.float: ...
    def __complex__(self) -> complex: ...
    def __index__(self) -> builtins.int: ...
    def __pos__(self) -> Tensor: ...
    def __neg__(self) -> Tensor: ...
    def __abs__(self) -> Tensor: ...
    def __invert__(self) -> Tensor: ...
    def __add__(self, other: Operand) -> Tensor: ...
    def __radd__(self, other: Operand) -> Tensor: ...
    def __iadd__(self, other: Operand) -> Tensor: ...
    def __sub__(self, other: Operand) -> Tensor: ...
    def __rsub__(self, other: Operand) -> Tensor: ...
    def __isub__(self, other: Operand) -> Tensor: ...
    def __mul__(self, other: Operand) -> Tensor: ...
    def __rmul__(self, other: Operand) -> Tensor: ...
    def __imul__(self, other: Operand) -> Tensor: ...
    def __truediv__(self, other: Operand) -> Tensor: ...
    def __rtruediv__(self, other: Operand) -> Tensor: ...
    def __itruediv__(self, other: Operand) -> Tensor: ...
    def __floordiv__(self, other: Operand) -> Tensor: ...
    def __rfloordiv__(self, other: Operand) -> Tensor: ...
    def __ifloordiv__(self, other: Operand) -> Tensor: ...
    def __mod__(self, other: Operand) -> Tensor: ...
    def __rmod__(self, other: Operand) -> Tensor: ...
    def __imod__(self, other: Operand) -> Tensor: ...
    def __pow__(self, other: Operand) -> Tensor: ...
    def __rpow__(self, other: Operand) -> Tensor: ...
    def __ipow__(self, other: Operand) -> Tensor: ...
    def __and__(self, other: Operand) -> Tensor: ...
    def __rand__(self, other: Operand) -> Tensor: ...
    def __iand__(self, other: Operand) -> Tensor: ...
    def __or__(self, other: Operand) -> Tensor: ...
    def __ror__(self, other: Operand) -> Tensor: ...
    def __ior__(self, other: Operand) -> Tensor: ...
    def __xor__(self, other: Operand) -> Tensor: ...
    def __rxor__(self, other: Operand) -> Tensor: ...
    def __ixor__(self, other: Operand) -> Tensor: ...
    def __lshift__(self, other: Operand) -> Tensor: ...
    def __rlshift__(self, other: Operand) -> Tensor: ...
    def __ilshift__(self, other: Operand) -> Tensor: ...
    def __rshift__(self, other: Operand) -> Tensor: ...
    def __rrshift__(self, other: Operand) -> Tensor: ...
    def __irshift__(self, other: Operand) -> Tensor: ...
    def __matmul__(self, other: Operand) -> Tensor: ...
    def __rmatmul__(self, other: Operand) -> Tensor: ...
    def __eq__(self, other: Operand) -> Tensor: ...  # type: ignore[override]
    def __ne__(self, other: Operand) -> Tensor: ...  # type: ignore[override]
    def __lt__(self, other: Operand) -> Tensor: ...
    def __le__(self, other: Operand) -> Tensor: ...
    def __gt__(self, other: Operand) -> Tensor: ...
    def __ge__(self, other: Operand) -> Tensor: ...
    def to(self, target: DType | Device | Tensor | None = None, second: Any = None, third: builtins.bool | None = None, fourth: builtins.bool | None = None, /, *, dtype: DType | None = None, device: Device | None = None, copy: builtins.bool = False, non_blocking: builtins.bool = False, memory_format: memory_format | None = None, tensor: Tensor | None = None) -> Tensor:
        """The tensor in another dtype or place: `to(dtype)`, `to(other)` or `to(device, dtype)`. `non_blocking` and `copy` may follow. Without `copy`, it is the tensor itself if nothing has to change."""
    def type_as(self, other: Tensor) -> Tensor:
        """`to(other)`."""
    def type(self, dtype: Any = None, non_blocking: builtins.bool = False, *, memory_format: memory_format | None = None) -> Any:
        """Its type's name, such as "torch.FloatTensor"; or `to` such a type, its name or a dtype."""
    def cpu(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to("cpu")`."""
    def clone(self, *, memory_format: memory_format | None = None) -> Tensor:
        """A copy, with its axes nested in memory as the input's are unless `memory_format` says not."""
    def contiguous(self, memory_format: memory_format | None = None) -> Tensor:
        """The tensor itself if it `is_contiguous`, and otherwise a copy that is."""
    def copy_(self, src: Operand, non_blocking: builtins.bool = False) -> Tensor:
        """Writes `src`, broadcast and converted, into this tensor."""
    def fill_(self, value: Number | Tensor) -> Tensor:
        """Sets every element to a number, or to a 0-d tensor's value."""
    def zero_(self) -> Tensor:
        """Sets every element to zero."""
    def bool(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.bool)`."""
    def byte(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.uint8)`."""
    def char(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.int8)`."""
    def short(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.int16)`."""
    def int(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.int32)`."""
    def long(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.int64)`."""
    def half(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.float16)`."""
    def bfloat16(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.bfloat16)`."""
    def float(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.float32)`."""
    def double(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.float64)`."""
    def cfloat(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.complex64)`."""
    def cdouble(self, *, memory_format: memory_format | None = None) -> Tensor:
        """`to(lmmc.complex128)`."""
    def new_tensor(self, data: Any, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """`lmmc.tensor`, in this tensor's dtype by default."""
    def new(self, *args: Any, size: Shape | None = None, device: Device | None = None) -> Tensor:
        """`Tensor(*args)` in this tensor's dtype; but a view, given a tensor or a storage."""
    def new_empty(self, size: Sizes, *sizes: builtins.int, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """`lmmc.empty`, in this tensor's dtype by default."""
    def new_zeros(self, size: Sizes, *sizes: builtins.int, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """`lmmc.zeros`, in this tensor's dtype by default."""
    def new_ones(self, size: Sizes, *sizes: builtins.int, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """`lmmc.ones`, in this tensor's dtype by default."""
    def new_full(self, size: Sizes, fill_value: Number | Tensor, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """`lmmc.full`, in this tensor's dtype by default."""
    def new_empty_strided(self, size: Shape, stride: Shape, *, dtype: DType | None = None, device: Device | None = None, requires_grad: builtins.bool = False) -> Tensor:
        """`lmmc.empty_strided`, in this tensor's dtype by default."""
    def to_sparse(self, sparse_dim: builtins.int | None = None, *, layout: Any = None, blocksize: Shape | None = None, dense_dim: builtins.int | None = None) -> Tensor:
        """The elements that are not zero, in a sparse layout: by default COO."""
    def to_sparse_coo(self) -> Tensor:
        """The tensor as a list of coordinates and values."""
    def to_sparse_csr(self, dense_dim: builtins.int | None = None) -> Tensor:
        """The tensor in compressed sparse rows."""
    def to_sparse_csc(self, dense_dim: builtins.int | None = None) -> Tensor:
        """The tensor in compressed sparse columns."""
    def to_sparse_bsr(self, blocksize: Shape, dense_dim: builtins.int | None = None) -> Tensor:
        """The tensor in compressed sparse rows of dense blocks."""
    def to_sparse_bsc(self, blocksize: Shape, dense_dim: builtins.int | None = None) -> Tensor:
        """The tensor in compressed sparse columns of dense blocks."""
    def to_dense(self, dtype: DType | None = None, *, masked_grad: builtins.bool | None = True) -> Tensor:
        """A sparse tensor with its zeros written out. A dense one is given back."""
    def sparse_dim(self) -> builtins.int:
        """How many axes the indices of a sparse tensor span: 0 for a dense one."""
    def dense_dim(self) -> builtins.int:
        """How many of the last axes each stored value spans: all those of a dense tensor."""
    def smm(self, mat2: Tensor) -> Tensor:
        """A sparse matrix times a dense one, as a COO tensor."""
    def sspaddmm(self, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`beta * input + alpha * smm(mat1, mat2)`, for a sparse input."""
    def sparse_mask(self, mask: Tensor) -> Tensor:
        """The elements at the positions that a sparse mask stores, in its layout."""
    def coalesce(self) -> Tensor:
        """A sparse tensor with its positions in order, and the values at each one added up."""
    def is_coalesced(self) -> builtins.bool:
        """Whether a sparse tensor's positions are known to be in order, and not to repeat."""
    def indices(self) -> Tensor:
        """A copy of a coalesced COO tensor's positions, with a row for each sparse axis."""
    def values(self) -> Tensor:
        """A view of what a sparse tensor stores. A COO tensor must be coalesced."""
    def crow_indices(self) -> Tensor:
        """Where each row of a CSR or BSR tensor starts among its values, and where the last ends."""
    def col_indices(self) -> Tensor:
        """The column of each value of a CSR or BSR tensor."""
    def ccol_indices(self) -> Tensor:
        """Where each column of a CSC or BSC tensor starts among its values, and where the last ends."""
    def row_indices(self) -> Tensor:
        """The row of each value of a CSC or BSC tensor."""
    def sparse_resize_(self, size: Shape, sparse_dim: builtins.int, dense_dim: builtins.int) -> Tensor:
        """Gives a COO tensor another shape. If it stores anything, it can only grow."""
    def sparse_resize_and_clear_(self, size: Shape, sparse_dim: builtins.int, dense_dim: builtins.int) -> Tensor:
        """Gives a COO tensor another shape, and drops what it stores."""
    def resize_as_sparse_(self, the_template: Tensor) -> Tensor:
        """Gives a sparse tensor the shape of another, of the same layout."""
    def cuda(self, device: Device | None = None, non_blocking: builtins.bool = False, *, memory_format: memory_format | None = None) -> Tensor:
        """`to` a CUDA device: the given one, or else the current one."""
    def pin_memory(self, device: Device | None = None) -> Tensor:
        """A copy in page-locked memory, which a GPU reads faster; or the tensor, if it is there."""
    def is_pinned(self) -> builtins.bool:
        """Whether its memory came from `pin_memory`."""
    def record_stream(self, stream: Any) -> None:
        """Says that another library's stream uses it, so that its memory is not reused too soon."""
    def add(self, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """input + alpha * other."""
    def add_(self, other: Operand, *, alpha: Number = 1) -> Tensor:
        """`add`, in place."""
    def sub(self, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """input - alpha * other."""
    def subtract(self, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """input - alpha * other."""
    def sub_(self, other: Operand, *, alpha: Number = 1) -> Tensor:
        """`sub`, in place."""
    def subtract_(self, other: Operand, *, alpha: Number = 1) -> Tensor:
        """`sub`, in place."""
    def addcmul(self, tensor1: Operand, tensor2: Operand, *, value: Number = 1, out: Tensor | None = None) -> Tensor:
        """input + value * tensor1 * tensor2."""
    def addcmul_(self, tensor1: Operand, tensor2: Operand, *, value: Number = 1) -> Tensor:
        """`addcmul`, in place."""
    def addcdiv(self, tensor1: Operand, tensor2: Operand, *, value: Number = 1, out: Tensor | None = None) -> Tensor:
        """input + value * tensor1 / tensor2."""
    def addcdiv_(self, tensor1: Operand, tensor2: Operand, *, value: Number = 1) -> Tensor:
        """`addcdiv`, in place."""
    def div(self, other: Operand, *, rounding_mode: str | None = None, out: Tensor | None = None) -> Tensor:
        """The true quotient, or with a `rounding_mode` of "floor" or "trunc" a whole one."""
    def divide(self, other: Operand, *, rounding_mode: str | None = None, out: Tensor | None = None) -> Tensor:
        """The true quotient, or with a `rounding_mode` of "floor" or "trunc" a whole one."""
    def div_(self, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
        """`div`, in place."""
    def divide_(self, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
        """`div`, in place."""
    def true_divide(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The true quotient."""
    def true_divide_(self, other: Operand) -> Tensor:
        """`true_divide`, in place."""
    def pow(self, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
        """The input raised to a power."""
    def pow_(self, exponent: Operand) -> Tensor:
        """`pow`, in place."""
    def square(self, *, out: Tensor | None = None) -> Tensor:
        """The input times itself. Bool gives int64."""
    def square_(self) -> Tensor:
        """`square`, in place."""
    def positive(self) -> Tensor:
        """The input itself."""
    def round(self, *, decimals: builtins.int = 0, out: Tensor | None = None) -> Tensor:
        """The nearest multiple of 10 ** -decimals. Ties go to even."""
    def round_(self, *, decimals: builtins.int = 0) -> Tensor:
        """`round`, in place."""
    def hardshrink(self, lambd: builtins.float = 0.5, *, out: Tensor | None = None) -> Tensor:
        """Zero where abs(input) <= lambd, and the input elsewhere."""
    def prelu(self, weight: Tensor) -> Tensor:
        """The input where it is positive, else times `weight`: one, or one per index of axis 1."""
    def gelu(self, approximate: str = "none", *, out: Tensor | None = None) -> Tensor:
        """The input times its normal CDF, or with `approximate="tanh"` the tanh form of that."""
    def gelu_(self, approximate: str = "none") -> Tensor:
        """`gelu`, in place."""
    def clamp(self, min: Operand | None = None, max: Operand | None = None, *, out: Tensor | None = None) -> Tensor:
        """The input, raised to `min` and then lowered to `max`. NaN stays NaN."""
    def clip(self, min: Operand | None = None, max: Operand | None = None, *, out: Tensor | None = None) -> Tensor:
        """The input, raised to `min` and then lowered to `max`. NaN stays NaN."""
    def clamp_(self, min: Operand | None = None, max: Operand | None = None) -> Tensor:
        """`clamp`, in place."""
    def clip_(self, min: Operand | None = None, max: Operand | None = None) -> Tensor:
        """`clamp`, in place."""
    def clamp_min(self, min: Operand, *, out: Tensor | None = None) -> Tensor:
        """The input, raised to `min`."""
    def clamp_min_(self, min: Operand) -> Tensor:
        """`clamp_min`, in place."""
    def clamp_max(self, max: Operand, *, out: Tensor | None = None) -> Tensor:
        """The input, lowered to `max`."""
    def clamp_max_(self, max: Operand) -> Tensor:
        """`clamp_max`, in place."""
    def where(self, condition: Operand, other: Operand) -> Tensor:
        """This tensor where the condition holds, and `other` elsewhere."""
    def where_(self, condition: Operand, other: Operand) -> Tensor:
        """`where`, in place."""
    def isclose(self, other: Operand, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08, equal_nan: builtins.bool = False) -> Tensor:
        """Whether each pair is equal, or finitely apart by at most atol + rtol * abs(other)."""
    def allclose(self, other: Operand, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08, equal_nan: builtins.bool = False) -> builtins.bool:
        """Whether `isclose` holds everywhere."""
    def equal(self, other: Tensor) -> builtins.bool:
        """Whether the shapes and all the values are equal. NaN equals nothing."""
    @property
    def real(self) -> Tensor:
        """`lmmc.real`. Assigning to it writes the real parts."""
    @real.setter
    def real(self, value: Operand) -> None: ...
    @property
    def imag(self) -> Tensor:
        """`lmmc.imag`. Assigning to it writes the imaginary parts."""
    @imag.setter
    def imag(self, value: Operand) -> None: ...
    def frexp(self, *, out: Any = None) -> Any:
        """`(mantissa, exponent)`, such that input = mantissa * 2 ** exponent."""
    def nan_to_num(self, nan: builtins.float | None = 0.0, posinf: builtins.float | None = None, neginf: builtins.float | None = None, *, out: Tensor | None = None) -> Tensor:
        """Replaces NaN and the infinities, by default with zero and the dtype's finite extremes."""
    def nan_to_num_(self, nan: builtins.float | None = 0.0, posinf: builtins.float | None = None, neginf: builtins.float | None = None) -> Tensor:
        """`nan_to_num`, in place."""
    def conj_physical(self, *, out: Tensor | None = None) -> Tensor:
        """The complex conjugate. A real tensor gives itself."""
    def conj_physical_(self) -> Tensor:
        """`conj_physical`, in place."""
    def conj(self) -> Tensor:
        """The complex conjugate, as a copy and never a lazy view. A real tensor gives itself."""
    def resolve_conj(self) -> Tensor:
        """The input itself, since no conjugation or negation is ever pending."""
    def resolve_neg(self) -> Tensor:
        """The input itself, since no conjugation or negation is ever pending."""
    def is_conj(self) -> builtins.bool:
        """False, since no conjugation or negation is ever pending."""
    def is_neg(self) -> builtins.bool:
        """False, since no conjugation or negation is ever pending."""
    def polygamma(self, n: builtins.int) -> Tensor:
        """The `n`th derivative of `digamma`. Orders above 1 need SciPy."""
    def polygamma_(self, n: builtins.int) -> Tensor:
        """`polygamma`, in place."""
    def mvlgamma(self, p: builtins.int, *, out: Tensor | None = None) -> Tensor:
        """The logarithm of the multivariate gamma function of dimension `p`."""
    def mvlgamma_(self, p: builtins.int) -> Tensor:
        """`mvlgamma`, in place."""
    def float_power(self, exponent: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
        """`pow` in float64, or in complex128 if either operand is complex."""
    def float_power_(self, exponent: Tensor | Number) -> Tensor:
        """`float_power`, in place. The tensor must have the result's dtype."""
    def logit(self, eps: builtins.float | None = None, *, out: Tensor | None = None) -> Tensor:
        """log(input / (1 - input)), with the input first clamped to [eps, 1 - eps] if that is given."""
    def logit_(self, eps: builtins.float | None = None) -> Tensor:
        """`logit`, in place."""
    def logaddexp(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """log(exp(input) + exp(other)), without overflow on the way."""
    def logaddexp2(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """log2(2^input + 2^other), without overflow on the way."""
    def angle(self, *, out: Tensor | None = None) -> Tensor:
        """The angle from the positive real axis, in radians: pi for a negative real number."""
    def stft(self, n_fft: builtins.int, hop_length: builtins.int | None = None, win_length: builtins.int | None = None, window: Tensor | None = None, center: builtins.bool = True, pad_mode: str = "reflect", normalized: builtins.bool = False, onesided: builtins.bool | None = None, return_complex: builtins.bool | None = None, align_to_window: builtins.bool | None = None) -> Tensor:
        """The transforms of windowed frames of a signal, as frequencies by frames."""
    def istft(self, n_fft: builtins.int, hop_length: builtins.int | None = None, win_length: builtins.int | None = None, window: Tensor | None = None, center: builtins.bool = True, normalized: builtins.bool = False, onesided: builtins.bool | None = None, length: builtins.int | None = None, return_complex: builtins.bool = False) -> Tensor:
        """The signal whose `stft` is nearest to the input, cut or padded to `length`."""
    def is_inference(self) -> builtins.bool:
        """Whether the tensor, or the one that it is a view of, was made in `inference_mode`."""
    def detach(self) -> Tensor:
        """A tensor over the same memory that needs no gradient."""
    def detach_(self) -> Tensor:
        """Cuts the tensor off from its history, so that it needs no gradient."""
    def requires_grad_(self, requires_grad: builtins.bool = True) -> Tensor:
        """Sets whether gradients are recorded for this leaf."""
    @property
    def requires_grad(self) -> builtins.bool:
        """Whether gradients are recorded for it. Assigning to it is `requires_grad_`."""
    @requires_grad.setter
    def requires_grad(self, value: builtins.bool) -> None: ...
    @property
    def grad(self) -> Tensor | None:
        """The gradient that `backward` has accumulated. Assigning to it replaces or clears that."""
    @grad.setter
    def grad(self, value: Tensor | None) -> None: ...
    @property
    def data(self) -> Tensor:
        """`detach()`, but a write through it fails `backward` only if it changes a saved value. Assigning to it gives this tensor another's memory, and leaves its history."""
    @data.setter
    def data(self, value: Operand) -> None: ...
    @property
    def grad_fn(self) -> Any:
        """The recorded op that made it, or None for a leaf."""
    @property
    def is_leaf(self) -> builtins.bool:
        """Whether no recorded op made it."""
    @property
    def output_nr(self) -> builtins.int:
        """Which of the outputs of its `grad_fn` it is."""
    @property
    def retains_grad(self) -> builtins.bool:
        """Whether `retain_grad` was called on it, and it is no leaf."""
    def retain_grad(self) -> None:
        """Makes `backward` fill `grad` for a tensor that is no leaf."""
    def register_hook(self, hook: Any) -> Any:
        """Calls `hook(grad)` with each gradient, which it may replace. The handle has `remove()`."""
    def register_post_accumulate_grad_hook(self, hook: Any) -> Any:
        """Calls `hook(tensor)` each time this leaf's `grad` is updated. The handle has `remove()`."""
    def backward(self, gradient: Tensor | None = None, retain_graph: builtins.bool | None = None, create_graph: builtins.bool = False, inputs: Tensor | Sequence[Tensor] | None = None) -> None:
        """Adds this tensor's gradient to the `grad` of each leaf, or of each of `inputs`."""
    def gather(self, dim: builtins.int, index: Tensor, *, sparse_grad: builtins.bool = False, out: Tensor | None = None) -> Tensor:
        """For each element of the index, the input's at that position with `dim` replaced by it."""
    def index_select(self, dim: builtins.int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
        """A copy of the slices along an axis that a vector of indices names."""
    def take(self, index: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The elements at these row-major positions, in the index's shape."""
    def take_along_dim(self, indices: Tensor, dim: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
        """As `gather`, but the other axes broadcast and negative indices count from the end."""
    def nonzero(self, *, as_tuple: builtins.bool = False, out: Tensor | None = None) -> Any:
        """A row of coordinates for each non-zero element, or with `as_tuple` a vector for each axis."""
    def argwhere(self) -> Tensor:
        """A row of coordinates for each non-zero element."""
    def masked_fill(self, mask: Tensor, value: Number | Tensor) -> Tensor:
        """The input with a value wherever the mask holds. The two broadcast."""
    def masked_fill_(self, mask: Tensor, value: Number | Tensor) -> Tensor:
        """`masked_fill`, in place."""
    def tril(self, diagonal: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
        """The matrices on the last two axes, with zeros above a diagonal."""
    def tril_(self, diagonal: builtins.int = 0) -> Tensor:
        """`tril`, in place."""
    def triu(self, diagonal: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
        """The matrices on the last two axes, with zeros below a diagonal."""
    def triu_(self, diagonal: builtins.int = 0) -> Tensor:
        """`triu`, in place."""
    def masked_select(self, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
        """A vector of the elements where the mask holds. The two broadcast."""
    def masked_scatter(self, mask: Tensor, source: Tensor) -> Tensor:
        """The input with the source's first elements, in order, wherever the mask holds."""
    def masked_scatter_(self, mask: Tensor, source: Tensor) -> Tensor:
        """`masked_scatter`, in place."""
    def scatter(self, dim: builtins.int, index: Tensor, src: Tensor | Number | None = None, *, value: Number | None = None, reduce: str | None = None, out: Tensor | None = None) -> Tensor:
        """The input with `src` or `value` put where `gather` would read. The last duplicate wins."""
    def scatter_(self, dim: builtins.int, index: Tensor, src: Tensor | Number | None = None, *, value: Number | None = None, reduce: str | None = None) -> Tensor:
        """`scatter`, in place."""
    def scatter_add(self, dim: builtins.int, index: Tensor, src: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The input with `src` added where `gather` would read, in the index's order."""
    def scatter_add_(self, dim: builtins.int, index: Tensor, src: Tensor) -> Tensor:
        """`scatter_add`, in place."""
    def scatter_reduce(self, dim: builtins.int, index: Tensor, src: Tensor, reduce: str, *, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor:
        """As `scatter_add`, for "sum", "prod", "mean", "amax" or "amin"."""
    def scatter_reduce_(self, dim: builtins.int, index: Tensor, src: Tensor, reduce: str, *, include_self: builtins.bool = True) -> Tensor:
        """`scatter_reduce`, in place."""
    def index_add(self, dim: builtins.int, index: Tensor, source: Tensor, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """The input with `alpha` times each slice of the source added to the slice its index names."""
    def index_add_(self, dim: builtins.int, index: Tensor, source: Tensor, *, alpha: Number = 1) -> Tensor:
        """`index_add`, in place."""
    def index_copy(self, dim: builtins.int, index: Tensor, source: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The input with each slice of the source in place of the slice that its index names."""
    def index_copy_(self, dim: builtins.int, index: Tensor, source: Tensor) -> Tensor:
        """`index_copy`, in place."""
    def index_fill(self, dim: builtins.int, index: Tensor, value: Number | Tensor) -> Tensor:
        """The input with the slices that a vector of indices names set to a value."""
    def index_fill_(self, dim: builtins.int, index: Tensor, value: Number | Tensor) -> Tensor:
        """`index_fill`, in place."""
    def index_reduce(self, dim: builtins.int, index: Tensor, source: Tensor, reduce: str, *, include_self: builtins.bool = True, out: Tensor | None = None) -> Tensor:
        """As `index_add`, for "prod", "mean", "amax" or "amin"."""
    def index_reduce_(self, dim: builtins.int, index: Tensor, source: Tensor, reduce: str, *, include_self: builtins.bool = True) -> Tensor:
        """`index_reduce`, in place."""
    def put(self, index: Tensor, source: Tensor, accumulate: builtins.bool = False) -> Tensor:
        """The input with the source's elements written, or added, at these row-major positions."""
    def put_(self, index: Tensor, source: Tensor, accumulate: builtins.bool = False) -> Tensor:
        """`put`, in place."""
    def index_put(self, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False) -> Tensor:
        """The input after `input[indices] = values`, or with every value added, duplicates too."""
    def index_put_(self, indices: Sequence[Tensor], values: Tensor, accumulate: builtins.bool = False) -> Tensor:
        """`index_put`, in place."""
    def narrow_copy(self, dim: builtins.int, start: builtins.int, length: builtins.int, *, out: Tensor | None = None) -> Tensor:
        """A contiguous copy of what `narrow` gives."""
    def diag_embed(self, offset: builtins.int = 0, dim1: builtins.int = -2, dim2: builtins.int = -1) -> Tensor:
        """Matrices across two new axes, of zeros but for the input's last axis on a diagonal."""
    def diagflat(self, offset: builtins.int = 0) -> Tensor:
        """A matrix of zeros, with all the input's elements on a diagonal."""
    def diag(self, diagonal: builtins.int = 0, *, out: Tensor | None = None) -> Tensor:
        """A copy of a matrix's diagonal, or `diagflat` of a vector."""
    def fill_diagonal_(self, fill_value: Number | Tensor, wrap: builtins.bool = False) -> Tensor:
        """Fills the main diagonal. With `wrap`, a tall matrix's starts again after skipping a row."""
    def select_scatter(self, src: Tensor, dim: builtins.int, index: builtins.int) -> Tensor:
        """A copy with `src` in the place that `select` gives."""
    def slice_scatter(self, src: Tensor, dim: builtins.int = 0, start: builtins.int | None = None, end: builtins.int | None = None, step: builtins.int = 1, *, out: Tensor | None = None) -> Tensor:
        """A copy with `src` at `start:end:step` along an axis."""
    def diagonal_scatter(self, src: Tensor, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1) -> Tensor:
        """A copy with `src` in the place that `diagonal` gives."""
    def as_strided_scatter(self, src: Tensor, size: Shape, stride: Shape, storage_offset: builtins.int | None = None) -> Tensor:
        """A copy with `src` in the place that `as_strided` gives. It copies the whole storage."""
    def dim_order(self, *, ambiguity_check: builtins.bool | list[memory_format] = False) -> tuple[builtins.int, ...]:
        """The axes as they nest in memory, outermost first. It can refuse where several orders fit."""
    def __iter__(self) -> Iterator[Tensor]:
        """The views along the first axis."""
    def __contains__(self, element: Operand) -> builtins.bool:
        """Whether any element equals the given one."""
    @property
    def flat(self) -> Flat:
        """An iterator over the elements as numbers. `flat[...]` reads or sets them by position."""
    def apply_(self, callable: Any) -> Tensor:
        """Replaces each element `a` with `callable(a)`, at the speed of Python."""
    def map_(self, other: Tensor, callable: Any) -> Tensor:
        """Replaces each element `a` with `callable(a, b)`, where `b` is from the broadcast `other`."""
    def map2_(self, x: Tensor, y: Tensor, callable: Any) -> Tensor:
        """`map_`, with two other tensors."""
    def __repr__(self) -> str:
        """The values, summarised if there are many, and the dtype unless they imply it."""
    def __format__(self, spec: str) -> str:
        """A 0-d tensor formats as its number does."""
    def size(self, dim: builtins.int | None = None) -> Any:
        """The shape, or the size of one axis."""
    def stride(self, dim: builtins.int | None = None) -> Any:
        """The step, in elements, along each axis or along one."""
    def dim(self) -> builtins.int:
        """The number of axes."""
    def ndimension(self) -> builtins.int:
        """The number of axes."""
    def numel(self) -> builtins.int:
        """The number of elements."""
    def nelement(self) -> builtins.int:
        """`numel`."""
    def element_size(self) -> builtins.int:
        """Bytes per element."""
    @property
    def is_symbolic(self) -> builtins.bool:
        """Whether it is a node of a graph, and so has no elements."""
    def data_ptr(self) -> builtins.int:
        """The address of the first element in its device's memory, or 0 on "meta"."""
    def is_contiguous(self, memory_format: memory_format | None = None) -> builtins.bool:
        """Whether the elements lie without gaps, in row-major order or the given one."""
    def is_floating_point(self) -> builtins.bool:
        """Whether the dtype is a real floating-point one."""
    def is_complex(self) -> builtins.bool:
        """Whether the dtype is a complex one."""
    def is_signed(self) -> builtins.bool:
        """Whether the dtype holds negative numbers."""
    def is_nonzero(self) -> builtins.bool:
        """Whether the only element is not zero."""
    def is_same_size(self, other: Tensor) -> builtins.bool:
        """Whether the two have one shape."""
    def is_set_to(self, tensor: Tensor) -> builtins.bool:
        """Whether the two have one storage, and the same offset, sizes and strides in it."""
    @property
    def is_cpu(self) -> builtins.bool:
        """Whether it is on the CPU."""
    @property
    def is_meta(self) -> builtins.bool:
        """Whether it is on the device "meta", and so has no elements."""
    @property
    def is_cuda(self) -> builtins.bool:
        """Whether it is on a CUDA device."""
    @property
    def is_mps(self) -> builtins.bool:
        """False, since lmmc has no Metal devices."""
    @property
    def is_xpu(self) -> builtins.bool:
        """False, since lmmc reaches Intel's GPUs as OpenCL devices."""
    @property
    def layout(self) -> Any:
        """How its elements are stored: `lmmc.strided`, unless it is sparse or nested."""
    @property
    def is_sparse(self) -> builtins.bool:
        """Whether its layout is `lmmc.sparse_coo`."""
    @property
    def is_sparse_csr(self) -> builtins.bool:
        """Whether its layout is `lmmc.sparse_csr`."""
    @property
    def is_nested(self) -> builtins.bool:
        """Whether it has a ragged axis. See `lmmc.nested`."""
    @property
    def names(self) -> tuple[str | None, ...]:
        """Each axis's name, or None."""
    def get_device(self) -> builtins.int:
        """The index of its GPU, or -1 if it is on none."""
    @property
    def is_quantized(self) -> builtins.bool:
        """Whether it is from `quantize_per_tensor` or `quantize_per_channel`."""
    def item(self, *index: Sizes) -> Any:
        """An element as a Python number: the only one, or the one at an index such as `i, j`."""
    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers; for a 0-d tensor, the number."""
    def storage(self) -> Storage:
        """All the memory that this tensor is a view of, as elements of its dtype."""
    def untyped_storage(self) -> Storage:
        """All the memory that this tensor is a view of, as bytes."""
    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        """The module `lmmc.array_api`, which also serves code written for earlier revisions."""
    def to_device(self, device: Device, /, *, stream: None = None) -> Tensor:
        """The tensor itself, as the CPU is the only device."""
    def numpy(self, *, force: builtins.bool = False) -> Array:
        """A NumPy array over the tensor's memory, which it keeps alive. bfloat16 and float8 need ml_dtypes. One that requires grad or is on a GPU needs `force`."""
    def to_numpy(self, *, force: builtins.bool = False) -> Array:
        """A NumPy array over the tensor's memory, which it keeps alive. bfloat16 and float8 need ml_dtypes. One that requires grad or is on a GPU needs `force`."""
    def __dlpack__(self, *, stream: Any = None, max_version: tuple[builtins.int, builtins.int] | None = None, dl_device: tuple[builtins.int, builtins.int] | None = None, copy: builtins.bool | None = None) -> Any:
        """A DLPack capsule: versioned if `max_version` allows, and otherwise legacy. A reversed view goes as a read-only copy, unless `copy` is False. On CUDA, `stream` is made to wait for the work that is queued."""
    def __dlpack_device__(self) -> tuple[builtins.int, builtins.int]:
        """DLPack's name for its device."""
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """How Numba and CuPy find its memory. Only a tensor on CUDA has this."""
    def __array__(self, dtype: Any = None, copy: builtins.bool | None = None) -> Array:
        """The tensor as an array, over the same memory unless `dtype` or `copy` needs a copy."""
    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **options: Any) -> Any:
        """NumPy computes, and the results are tensors. `ndarray + t` is lmmc's, as `t + ndarray` is."""
    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        """NumPy's other functions see arrays, and give what they give for arrays."""
    def as_subclass(self, cls: builtins.type[Tensor]) -> Tensor:
        """A view that is an instance of `cls`, made without calling its `__init__`."""
    def __reduce_ex__(self, protocol: SupportsIndex, /) -> Any:
        """Only the tensor's own elements. From protocol 5, dense ones go without a copy."""
    def __copy__(self) -> Tensor:
        """As in PyTorch, another tensor over the same memory."""
    def __deepcopy__(self, memo: dict[builtins.int, Any]) -> Tensor:
        """A copy of the elements, the gradient and the attributes. Views copied together stay tied."""
    def __sizeof__(self) -> builtins.int:
        """Includes the elements, even of a view, since schedulers such as Dask's budget by it."""
    def is_shared(self) -> builtins.bool:
        """Whether the memory is shared between processes, as it is after `share_memory_`."""
    def share_memory_(self) -> Tensor:
        """Moves the elements into shared memory, which `multiprocessing` passes without a copy."""
    def cholesky(self, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """The older `linalg.cholesky`."""
    def cholesky_solve(self, input2: Tensor, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """X in A X = `input`, given the Cholesky factor of A."""
    def cholesky_inverse(self, upper: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """The inverse of A, given its Cholesky factor."""
    def det(self) -> Tensor:
        """The determinant of each matrix."""
    def slogdet(self, *, out: Sequence[Tensor] | None = None) -> Any:
        """The sign of each determinant, and the logarithm of its magnitude."""
    def logdet(self) -> Tensor:
        """The logarithm of each determinant, which is NaN for a negative real one."""
    def svd(self, some: builtins.bool = True, compute_uv: builtins.bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
        """The older `linalg.svd`, which gives V itself, and is reduced unless told otherwise."""
    def pinverse(self, rcond: builtins.float = 1e-15) -> Tensor:
        """The older `linalg.pinv`."""
    def lu(self, pivot: builtins.bool = True, get_infos: builtins.bool = False) -> Any:
        """`lmmc.lu`, always as a plain tuple."""
    def lu_solve(self, LU_data: Tensor, LU_pivots: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The older `linalg.lu_solve`, which takes B first."""
    def matrix_power(self, n: builtins.int, *, out: Tensor | None = None) -> Tensor:
        """Each matrix to a whole power, which may be negative."""
    def matrix_exp(self) -> Tensor:
        """The exponential of each matrix."""
    def qr(self, some: builtins.bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
        """The older `linalg.qr`, which is reduced if `some`."""
    def geqrf(self, *, out: Sequence[Tensor] | None = None) -> Any:
        """R with Q's reflectors below it, and their scales, as LAPACK packs them."""
    def orgqr(self, input2: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The first columns of Q, from what `geqrf` gives."""
    def ormqr(self, input2: Tensor, input3: Tensor, left: builtins.bool = True, transpose: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """Q or its adjoint, from what `geqrf` gives, times `input3`; or if not `left`, the reverse."""
    def inverse(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse of each matrix."""
    def triangular_solve(self, A: Tensor, upper: builtins.bool = True, transpose: builtins.bool = False, unitriangular: builtins.bool = False, *, out: Sequence[Tensor] | None = None) -> Any:
        """The older `linalg.solve_triangular`, which takes B first and also gives a copy of A."""
    def has_names(self) -> builtins.bool:
        """Whether any axis has a name."""
    def rename(self, *names: Any, **rename_map: str | None) -> Tensor:
        """A view with other names: all in order, or some as `old="new"`. `rename(None)` drops all."""
    def rename_(self, *names: Any, **rename_map: str | None) -> Tensor:
        """`rename`, in place."""
    def refine_names(self, *names: Any) -> Tensor:
        """A view whose unnamed axes take these names. The others' must match; `...` skips some."""
    def align_to(self, *names: Any) -> Tensor:
        """A view with its axes in this order. A new name has size 1, and `...` stands for the rest."""
    def align_as(self, other: Tensor) -> Tensor:
        """A view with its axes in the order of the other's names, so that the two broadcast."""
    def addmm(self, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """beta * input + alpha * mm(mat1, mat2). A zero factor ignores even NaN."""
    def addmm_(self, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`addmm`, in place."""
    def addmv(self, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """beta * input + alpha * mv(mat, vec). A zero factor ignores even NaN."""
    def addmv_(self, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`addmv`, in place."""
    def baddbmm(self, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """beta * input + alpha * bmm(batch1, batch2). A zero factor ignores even NaN."""
    def baddbmm_(self, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`baddbmm`, in place."""
    def addbmm(self, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """beta * input + alpha * bmm(batch1, batch2).sum(0). A zero factor ignores even NaN."""
    def addbmm_(self, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`addbmm`, in place."""
    def addr(self, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
        """beta * input + alpha * outer(vec1, vec2). A zero factor ignores even NaN."""
    def addr_(self, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`addr`, in place."""
    def mm(self, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The product of two matrices."""
    def bmm(self, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The products of two equally long batches of matrices."""
    def mv(self, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The product of a matrix and a vector."""
    def vdot(self, other: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The sum of products of two vectors, with the first conjugated."""
    def inner(self, other: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The sum of products over the last axis of each. A 0-d tensor just multiplies."""
    def outer(self, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The matrix of products of each element of one vector with each of another."""
    def ger(self, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The matrix of products of each element of one vector with each of another."""
    def kron(self, other: Tensor, *, out: Tensor | None = None) -> Tensor:
        """The Kronecker product: a block of `other` for each element of the input, scaled by it."""
    def cross(self, other: Tensor, dim: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
        """`linalg.cross`, by default along the input's first axis of size 3."""
    def dequantize(self) -> Any:
        """What a quantized tensor stands for, or each of a list does, as float32."""
    def int_repr(self) -> Tensor:
        """A copy of a quantized tensor's codes, as int8, uint8 or int32."""
    def qscheme(self) -> Any:
        """How it is quantized, such as `lmmc.per_tensor_affine`."""
    def q_scale(self) -> builtins.float:
        """The step between codes, of a tensor that is quantized as a whole."""
    def q_zero_point(self) -> builtins.int:
        """The code for zero, of a tensor that is quantized as a whole."""
    def q_per_channel_scales(self) -> Tensor:
        """A copy of each channel's step between codes."""
    def q_per_channel_zero_points(self) -> Tensor:
        """A copy of each channel's code for zero."""
    def q_per_channel_axis(self) -> builtins.int:
        """The axis along which the scales and the zero points run."""
    def bernoulli(self, p: builtins.float | None = None, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
        """Ones and zeros, each one with the chance that the input gives, or else with `p`."""
    def multinomial(self, num_samples: builtins.int, replacement: builtins.bool = False, *, generator: Generator | None = None, out: Tensor | None = None) -> Tensor:
        """Indices drawn in proportion to a vector of weights, or to each row of a matrix."""
    def uniform_(self, low: builtins.float = 0, /, to: builtins.float = 1, *, generator: Generator | None = None, **named: builtins.float) -> Tensor:
        """Fills with uniform numbers in [low, to). As in PyTorch, `low`'s keyword is `from`."""
    def normal_(self, mean: builtins.float = 0, std: builtins.float = 1, *, generator: Generator | None = None) -> Tensor:
        """Fills with normal numbers."""
    def log_normal_(self, mean: builtins.float = 1, std: builtins.float = 2, *, generator: Generator | None = None) -> Tensor:
        """Fills with numbers whose logarithms are normal, with this mean and deviation."""
    def exponential_(self, lambd: builtins.float = 1, *, generator: Generator | None = None) -> Tensor:
        """Fills with exponential waits at the rate `lambd`."""
    def geometric_(self, p: builtins.float, *, generator: Generator | None = None) -> Tensor:
        """Fills with the number of trials up to the first success, each with the chance `p`."""
    def cauchy_(self, median: builtins.float = 0, sigma: builtins.float = 1, *, generator: Generator | None = None) -> Tensor:
        """Fills with Cauchy numbers."""
    def bernoulli_(self, p: Tensor | builtins.float = 0.5, *, generator: Generator | None = None) -> Tensor:
        """Fills with ones and zeros, each one with the chance `p`, which may be a tensor."""
    def random_(self, *bounds: builtins.int | None, generator: Generator | None = None, **named: builtins.int | None) -> Tensor:
        """Fills with integers in [from, to), or as `random_(to)`; by default up to the greatest."""
    def diff(self, n: builtins.int = 1, dim: builtins.int = -1, prepend: Tensor | None = None, append: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
        """Each element less the one before, `n` times over, after joining on the given ends."""
    def norm(self, p: builtins.float | str | None = "fro", dim: Axes = None, keepdim: builtins.bool = False, dtype: DType | None = None) -> Tensor:
        """`lmmc.norm`."""
    def dist(self, other: Tensor, p: builtins.float = 2) -> Tensor:
        """The norm of order `p` of `input - other`."""
    def renorm(self, p: builtins.float, dim: builtins.int, maxnorm: builtins.float, *, out: Tensor | None = None) -> Tensor:
        """Scales down each slice along an axis whose norm of order `p` is above `maxnorm`."""
    def renorm_(self, p: builtins.float, dim: builtins.int, maxnorm: builtins.float) -> Tensor:
        """`renorm`, in place."""
    def sum(self, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """The sum over some axes, or all. Bool and integers give 64 bits unless `dtype` says not."""
    def mean(self, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """The mean over some axes, or all. Integers need a floating `dtype`."""
    def nansum(self, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """`sum`, with NaN taken as zero."""
    def prod(self, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """The product over some axes, or all. Its dtype is that of `sum`."""
    def all(self, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """Whether every element is non-zero, over some axes or all. uint8 gives uint8."""
    def any(self, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """Whether some element is non-zero, over some axes or all. uint8 gives uint8."""
    def count_nonzero(self, dim: Axes = None) -> Tensor:
        """How many elements are non-zero, over some axes or all."""
    def min(self, dim: builtins.int | Tensor | None = None, keepdim: builtins.bool = False, *, other: Tensor | None = None, out: Any = None) -> Any:
        """The least element; along one axis, `(values, indices)`; with a tensor, `minimum`."""
    def max(self, dim: builtins.int | Tensor | None = None, keepdim: builtins.bool = False, *, other: Tensor | None = None, out: Any = None) -> Any:
        """The greatest element; along one axis, `(values, indices)`; with a tensor, `maximum`."""
    def cumsum(self, dim: builtins.int, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """The running sum along an axis. Bool and integers give 64 bits unless `dtype` says not."""
    def cumsum_(self, dim: builtins.int, *, dtype: DType | None = None) -> Tensor:
        """`cumsum`, in place."""
    def cumprod(self, dim: builtins.int, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """The running product along an axis. Bool and integers give 64 bits unless `dtype` says not."""
    def cumprod_(self, dim: builtins.int, *, dtype: DType | None = None) -> Tensor:
        """`cumprod`, in place."""
    def cummin(self, dim: builtins.int, *, out: Any = None) -> Any:
        """`(values, indices)` of the least element so far: the latest among ties. NaN wins."""
    def cummax(self, dim: builtins.int, *, out: Any = None) -> Any:
        """`(values, indices)` of the greatest element so far: the latest among ties. NaN wins."""
    def logcumsumexp(self, dim: builtins.int, *, out: Tensor | None = None) -> Tensor:
        """The logarithm of the running sum of exponentials, without overflow."""
    def softmax(self, dim: builtins.int, dtype: DType | None = None, *, out: Tensor | None = None) -> Tensor:
        """The exponentials, scaled to sum to 1 along an axis."""
    def log_softmax(self, dim: builtins.int, dtype: DType | None = None, *, out: Tensor | None = None) -> Tensor:
        """The logarithm of `softmax`, without underflow."""
    def var(self, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: builtins.float | None = None, out: Tensor | None = None) -> Tensor:
        """The variance over some axes, or all. It divides by the count less `correction`, or less 1."""
    def std(self, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: builtins.bool = False, *, correction: builtins.float | None = None, out: Tensor | None = None) -> Tensor:
        """The square root of `var`."""
    def logsumexp(self, dim: Axes, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """`log(sum(exp(input)))` over some axes, without overflow."""
    def nanmean(self, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
        """The mean of all but NaN, over some axes or all."""
    def aminmax(self, *, dim: Axes = None, keepdim: builtins.bool = False, out: Any = None) -> Any:
        """`(min, max)`: the least and greatest values over some axes, or all."""
    def trace(self) -> Tensor:
        """The sum of a matrix's diagonal."""
    def sum_to_size(self, size: Sizes, *sizes: SupportsIndex) -> Tensor:
        """Sums down to a shape that broadcasts to the input's, or gives the input if it has that."""
    def cov(self, *, correction: builtins.int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None) -> Tensor:
        """The covariances of rows. `fweights` repeat the columns, and `aweights` weigh them."""
    def corrcoef(self) -> Tensor:
        """Pearson's correlation coefficients of rows."""
    def neg(self, *, out: Tensor | None = None) -> Tensor:
        """The negation."""
    def negative(self, *, out: Tensor | None = None) -> Tensor:
        """The negation."""
    def neg_(self) -> Tensor:
        """`neg`, in place."""
    def negative_(self) -> Tensor:
        """`neg`, in place."""
    def abs(self, *, out: Tensor | None = None) -> Tensor:
        """The absolute value."""
    def absolute(self, *, out: Tensor | None = None) -> Tensor:
        """The absolute value."""
    def abs_(self) -> Tensor:
        """`abs`, in place."""
    def absolute_(self) -> Tensor:
        """`abs`, in place."""
    def sqrt(self, *, out: Tensor | None = None) -> Tensor:
        """The square root."""
    def sqrt_(self) -> Tensor:
        """`sqrt`, in place."""
    def exp(self, *, out: Tensor | None = None) -> Tensor:
        """The exponential."""
    def exp_(self) -> Tensor:
        """`exp`, in place."""
    def log(self, *, out: Tensor | None = None) -> Tensor:
        """The natural logarithm."""
    def log_(self) -> Tensor:
        """`log`, in place."""
    def sin(self, *, out: Tensor | None = None) -> Tensor:
        """The sine, of radians."""
    def sin_(self) -> Tensor:
        """`sin`, in place."""
    def cos(self, *, out: Tensor | None = None) -> Tensor:
        """The cosine, of radians."""
    def cos_(self) -> Tensor:
        """`cos`, in place."""
    def tanh(self, *, out: Tensor | None = None) -> Tensor:
        """The hyperbolic tangent."""
    def tanh_(self) -> Tensor:
        """`tanh`, in place."""
    def erf(self, *, out: Tensor | None = None) -> Tensor:
        """The error function."""
    def erf_(self) -> Tensor:
        """`erf`, in place."""
    def relu(self, *, out: Tensor | None = None) -> Tensor:
        """The input where it is positive, and zero elsewhere."""
    def relu_(self) -> Tensor:
        """`relu`, in place."""
    def sigmoid(self, *, out: Tensor | None = None) -> Tensor:
        """The logistic function, 1 / (1 + exp(-input))."""
    def sigmoid_(self) -> Tensor:
        """`sigmoid`, in place."""
    def silu(self, *, out: Tensor | None = None) -> Tensor:
        """The input times its sigmoid."""
    def silu_(self) -> Tensor:
        """`silu`, in place."""
    def bitwise_not(self, *, out: Tensor | None = None) -> Tensor:
        """Every bit flipped; logical not for bool."""
    def bitwise_not_(self) -> Tensor:
        """`bitwise_not`, in place."""
    def mul(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The product."""
    def multiply(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The product."""
    def mul_(self, other: Operand) -> Tensor:
        """`mul`, in place."""
    def multiply_(self, other: Operand) -> Tensor:
        """`mul`, in place."""
    def floor_divide(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The quotient, rounded down."""
    def floor_divide_(self, other: Operand) -> Tensor:
        """`floor_divide`, in place."""
    def remainder(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The remainder with the divisor's sign."""
    def remainder_(self, other: Operand) -> Tensor:
        """`remainder`, in place."""
    def fmod(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The remainder with the dividend's sign."""
    def fmod_(self, other: Operand) -> Tensor:
        """`fmod`, in place."""
    def eq(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input == other."""
    def eq_(self, other: Operand) -> Tensor:
        """`eq`, in place."""
    def ne(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input != other."""
    def not_equal(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input != other."""
    def ne_(self, other: Operand) -> Tensor:
        """`ne`, in place."""
    def not_equal_(self, other: Operand) -> Tensor:
        """`ne`, in place."""
    def lt(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input < other."""
    def less(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input < other."""
    def lt_(self, other: Operand) -> Tensor:
        """`lt`, in place."""
    def less_(self, other: Operand) -> Tensor:
        """`lt`, in place."""
    def le(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input <= other."""
    def less_equal(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input <= other."""
    def le_(self, other: Operand) -> Tensor:
        """`le`, in place."""
    def less_equal_(self, other: Operand) -> Tensor:
        """`le`, in place."""
    def gt(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input > other."""
    def greater(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input > other."""
    def gt_(self, other: Operand) -> Tensor:
        """`gt`, in place."""
    def greater_(self, other: Operand) -> Tensor:
        """`gt`, in place."""
    def ge(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input >= other."""
    def greater_equal(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether input >= other."""
    def ge_(self, other: Operand) -> Tensor:
        """`ge`, in place."""
    def greater_equal_(self, other: Operand) -> Tensor:
        """`ge`, in place."""
    def bitwise_and(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The bits set in both."""
    def bitwise_and_(self, other: Operand) -> Tensor:
        """`bitwise_and`, in place."""
    def bitwise_or(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The bits set in either."""
    def bitwise_or_(self, other: Operand) -> Tensor:
        """`bitwise_or`, in place."""
    def bitwise_xor(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The bits set in exactly one."""
    def bitwise_xor_(self, other: Operand) -> Tensor:
        """`bitwise_xor`, in place."""
    def bitwise_left_shift(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """A left shift; a count out of range gives 0."""
    def bitwise_left_shift_(self, other: Operand) -> Tensor:
        """`bitwise_left_shift`, in place."""
    def bitwise_right_shift(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """A right shift that keeps the sign."""
    def bitwise_right_shift_(self, other: Operand) -> Tensor:
        """`bitwise_right_shift`, in place."""
    def minimum(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The lesser of each pair, or NaN if either is."""
    def minimum_(self, other: Operand) -> Tensor:
        """`minimum`, in place."""
    def maximum(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The greater of each pair, or NaN if either is."""
    def maximum_(self, other: Operand) -> Tensor:
        """`maximum`, in place."""
    def amin(self, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """The least value over axes."""
    def amax(self, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """The greatest value over axes."""
    def argmin(self, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """The row-major index of the first least value over axes."""
    def argmax(self, dim: Axes = None, keepdim: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
        """The row-major index of the first greatest value over axes."""
    def dot(self, tensor: Operand, *, out: Tensor | None = None) -> Tensor:
        """The sum of products of two vectors."""
    def matmul(self, other: Operand | QuantizedTensor, *, out: Tensor | None = None) -> Tensor:
        """The matrix product over the last two axes; earlier ones broadcast."""
    def rsqrt(self, *, out: Tensor | None = None) -> Tensor:
        """The reciprocal of the square root."""
    def rsqrt_(self) -> Tensor:
        """`rsqrt`, in place."""
    def exp2(self, *, out: Tensor | None = None) -> Tensor:
        """Two raised to the input."""
    def exp2_(self) -> Tensor:
        """`exp2`, in place."""
    def expm1(self, *, out: Tensor | None = None) -> Tensor:
        """exp(input) - 1, accurate near zero."""
    def expm1_(self) -> Tensor:
        """`expm1`, in place."""
    def log2(self, *, out: Tensor | None = None) -> Tensor:
        """The logarithm to base 2."""
    def log2_(self) -> Tensor:
        """`log2`, in place."""
    def log10(self, *, out: Tensor | None = None) -> Tensor:
        """The logarithm to base 10."""
    def log10_(self) -> Tensor:
        """`log10`, in place."""
    def log1p(self, *, out: Tensor | None = None) -> Tensor:
        """log(1 + input), accurate near zero."""
    def log1p_(self) -> Tensor:
        """`log1p`, in place."""
    def tan(self, *, out: Tensor | None = None) -> Tensor:
        """The tangent, of radians."""
    def tan_(self) -> Tensor:
        """`tan`, in place."""
    def sinc(self, *, out: Tensor | None = None) -> Tensor:
        """sin(pi input) / (pi input), and 1 at zero."""
    def sinc_(self) -> Tensor:
        """`sinc`, in place."""
    def asin(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse sine."""
    def arcsin(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse sine."""
    def asin_(self) -> Tensor:
        """`asin`, in place."""
    def arcsin_(self) -> Tensor:
        """`asin`, in place."""
    def acos(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse cosine."""
    def arccos(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse cosine."""
    def acos_(self) -> Tensor:
        """`acos`, in place."""
    def arccos_(self) -> Tensor:
        """`acos`, in place."""
    def atan(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse tangent."""
    def arctan(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse tangent."""
    def atan_(self) -> Tensor:
        """`atan`, in place."""
    def arctan_(self) -> Tensor:
        """`atan`, in place."""
    def atan2(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The angle of the point with x = other and y = input."""
    def arctan2(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The angle of the point with x = other and y = input."""
    def atan2_(self, other: Operand) -> Tensor:
        """`atan2`, in place."""
    def arctan2_(self, other: Operand) -> Tensor:
        """`atan2`, in place."""
    def hypot(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """sqrt(input^2 + other^2), without overflow on the way."""
    def hypot_(self, other: Operand) -> Tensor:
        """`hypot`, in place."""
    def sinh(self, *, out: Tensor | None = None) -> Tensor:
        """The hyperbolic sine."""
    def sinh_(self) -> Tensor:
        """`sinh`, in place."""
    def cosh(self, *, out: Tensor | None = None) -> Tensor:
        """The hyperbolic cosine."""
    def cosh_(self) -> Tensor:
        """`cosh`, in place."""
    def asinh(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse hyperbolic sine."""
    def arcsinh(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse hyperbolic sine."""
    def asinh_(self) -> Tensor:
        """`asinh`, in place."""
    def arcsinh_(self) -> Tensor:
        """`asinh`, in place."""
    def acosh(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse hyperbolic cosine."""
    def arccosh(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse hyperbolic cosine."""
    def acosh_(self) -> Tensor:
        """`acosh`, in place."""
    def arccosh_(self) -> Tensor:
        """`acosh`, in place."""
    def atanh(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse hyperbolic tangent."""
    def arctanh(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse hyperbolic tangent."""
    def atanh_(self) -> Tensor:
        """`atanh`, in place."""
    def arctanh_(self) -> Tensor:
        """`atanh`, in place."""
    def xlogy(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """input log(other), or 0 where input is 0 and other is no NaN."""
    def xlogy_(self, other: Operand) -> Tensor:
        """`xlogy`, in place."""
    def erfc(self, *, out: Tensor | None = None) -> Tensor:
        """1 - erf(input), accurate where that is small."""
    def erfc_(self) -> Tensor:
        """`erfc`, in place."""
    def erfinv(self, *, out: Tensor | None = None) -> Tensor:
        """The inverse of the error function."""
    def erfinv_(self) -> Tensor:
        """`erfinv`, in place."""
    def lgamma(self, *, out: Tensor | None = None) -> Tensor:
        """The logarithm of the gamma function's magnitude."""
    def lgamma_(self) -> Tensor:
        """`lgamma`, in place."""
    def digamma(self, *, out: Tensor | None = None) -> Tensor:
        """The derivative of lgamma."""
    def digamma_(self) -> Tensor:
        """`digamma`, in place."""
    def i0(self, *, out: Tensor | None = None) -> Tensor:
        """The modified Bessel function of the first kind and order 0."""
    def i0_(self) -> Tensor:
        """`i0`, in place."""
    def ceil(self, *, out: Tensor | None = None) -> Tensor:
        """The least whole number that is not less."""
    def ceil_(self) -> Tensor:
        """`ceil`, in place."""
    def floor(self, *, out: Tensor | None = None) -> Tensor:
        """The greatest whole number that is not greater."""
    def floor_(self) -> Tensor:
        """`floor`, in place."""
    def trunc(self, *, out: Tensor | None = None) -> Tensor:
        """The whole part, toward zero."""
    def fix(self, *, out: Tensor | None = None) -> Tensor:
        """The whole part, toward zero."""
    def trunc_(self) -> Tensor:
        """`trunc`, in place."""
    def fix_(self) -> Tensor:
        """`trunc`, in place."""
    def frac(self, *, out: Tensor | None = None) -> Tensor:
        """The input less its whole part."""
    def frac_(self) -> Tensor:
        """`frac`, in place."""
    def sign(self, *, out: Tensor | None = None) -> Tensor:
        """-1, 0 or 1; NaN stays NaN."""
    def sign_(self) -> Tensor:
        """`sign`, in place."""
    def sgn(self, *, out: Tensor | None = None) -> Tensor:
        """`sign`, and for a complex number its direction."""
    def sgn_(self) -> Tensor:
        """`sgn`, in place."""
    def signbit(self, *, out: Tensor | None = None) -> Tensor:
        """Whether the sign bit is set, as it is in -0.0."""
    def reciprocal(self, *, out: Tensor | None = None) -> Tensor:
        """1 / input."""
    def reciprocal_(self) -> Tensor:
        """`reciprocal`, in place."""
    def deg2rad(self, *, out: Tensor | None = None) -> Tensor:
        """Degrees as radians."""
    def deg2rad_(self) -> Tensor:
        """`deg2rad`, in place."""
    def rad2deg(self, *, out: Tensor | None = None) -> Tensor:
        """Radians as degrees."""
    def rad2deg_(self) -> Tensor:
        """`rad2deg`, in place."""
    def isnan(self, *, out: Tensor | None = None) -> Tensor:
        """Whether either part is NaN."""
    def isinf(self, *, out: Tensor | None = None) -> Tensor:
        """Whether either part is infinite."""
    def isfinite(self, *, out: Tensor | None = None) -> Tensor:
        """Whether no part is infinite or NaN."""
    def isneginf(self, *, out: Tensor | None = None) -> Tensor:
        """Whether it is minus infinity."""
    def isposinf(self, *, out: Tensor | None = None) -> Tensor:
        """Whether it is plus infinity."""
    def isreal(self, *, out: Tensor | None = None) -> Tensor:
        """Whether the imaginary part is zero."""
    def logical_not(self, *, out: Tensor | None = None) -> Tensor:
        """Whether it is zero."""
    def logical_not_(self) -> Tensor:
        """`logical_not`, in place."""
    def logical_and(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether neither is zero."""
    def logical_and_(self, other: Operand) -> Tensor:
        """`logical_and`, in place."""
    def logical_or(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether either is not zero."""
    def logical_or_(self, other: Operand) -> Tensor:
        """`logical_or`, in place."""
    def logical_xor(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """Whether exactly one is zero."""
    def logical_xor_(self, other: Operand) -> Tensor:
        """`logical_xor`, in place."""
    def copysign(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The input's magnitude with the other's sign."""
    def copysign_(self, other: Operand) -> Tensor:
        """`copysign`, in place."""
    def nextafter(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The next float from the input toward the other."""
    def nextafter_(self, other: Operand) -> Tensor:
        """`nextafter`, in place."""
    def fmin(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The lesser of each pair, passing over NaN."""
    def fmax(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The greater of each pair, passing over NaN."""
    def gcd(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The greatest common divisor."""
    def gcd_(self, other: Operand) -> Tensor:
        """`gcd`, in place."""
    def lcm(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The least common multiple."""
    def lcm_(self, other: Operand) -> Tensor:
        """`lcm`, in place."""
    def heaviside(self, values: Operand, *, out: Tensor | None = None) -> Tensor:
        """0 below zero, 1 above it, and `values` at zero."""
    def heaviside_(self, values: Operand) -> Tensor:
        """`heaviside`, in place."""
    def ldexp(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """input * 2 ** other, exact for a whole power."""
    def ldexp_(self, other: Operand) -> Tensor:
        """`ldexp`, in place."""
    def lerp(self, end: Operand, weight: Operand, *, out: Tensor | None = None) -> Tensor:
        """input + weight * (end - input), exact at 0 and 1."""
    def lerp_(self, end: Operand, weight: Operand) -> Tensor:
        """`lerp`, in place."""
    def igamma(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The regularised lower incomplete gamma function P(input, other)."""
    def igamma_(self, other: Operand) -> Tensor:
        """`igamma`, in place."""
    def igammac(self, other: Operand, *, out: Tensor | None = None) -> Tensor:
        """The regularised upper incomplete gamma function, 1 - `igamma`."""
    def igammac_(self, other: Operand) -> Tensor:
        """`igammac`, in place."""
    def expand(self, size: Sizes, *sizes: builtins.int, implicit: builtins.bool = False) -> Tensor:
        """A view that repeats axes of size 1, and adds new leading ones. A size of -1 is kept."""
    def broadcast_to(self, size: Sizes, *sizes: builtins.int) -> Tensor:
        """`expand`, under NumPy's name."""
    def expand_as(self, other: Tensor) -> Tensor:
        """`expand`, to another tensor's shape."""
    def flip(self, dims: Sizes, *axes: builtins.int) -> Tensor:
        """A copy that is reversed along the given axes. A slice with step -1 gives a view."""
    def repeat(self, repeats: Sizes, *sizes: builtins.int) -> Tensor:
        """The whole tensor, repeated along each axis. Extra counts add leading axes."""
    def tile(self, dims: Sizes, *sizes: builtins.int) -> Tensor:
        """As `repeat`, but leading axes that have no count are kept as they are."""
    def to_padded_tensor(self, padding: Number, output_size: Shape | None = None) -> Tensor:
        """A dense copy of a nested tensor, with `padding` after each sequence."""
    def flipud(self) -> Tensor:
        """A copy that is reversed along axis 0."""
    def __reversed__(self) -> Tensor:
        """`flip(0)`."""
    def fliplr(self) -> Tensor:
        """A copy that is reversed along axis 1."""
    def rot90(self, k: builtins.int = 1, dims: Shape = (0, 1)) -> Tensor:
        """A copy after `k` quarter turns, each from the first of two axes towards the second."""
    def roll(self, shifts: Sizes, dims: Axes = None) -> Tensor:
        """A copy shifted round along each of some axes, or with none in row-major order."""
    def repeat_interleave(self, repeats: Tensor | builtins.int, dim: builtins.int | None = None, *, output_size: builtins.int | None = None) -> Tensor:
        """Each slice along an axis, or with none each element, repeated by a count or by its own."""
    def nonzero_static(self, *, size: builtins.int, fill_value: builtins.int = -1, out: Tensor | None = None) -> Tensor:
        """What `nonzero` gives, cut or padded to `size` rows."""
    def squeeze_(self, dim: Axes = None, *axes: builtins.int) -> Tensor:
        """`squeeze`, in place."""
    def unsqueeze_(self, dim: builtins.int) -> Tensor:
        """`unsqueeze`, in place."""
    def transpose_(self, dim0: builtins.int, dim1: builtins.int) -> Tensor:
        """`transpose`, in place."""
    def swapdims_(self, dim0: builtins.int, dim1: builtins.int) -> Tensor:
        """`transpose`, in place."""
    def swapaxes_(self, axis0: builtins.int, axis1: builtins.int) -> Tensor:
        """`swapaxes`, in place."""
    def t_(self) -> Tensor:
        """`t`, in place."""
    def as_strided_(self, size: Shape, stride: Shape, storage_offset: builtins.int | None = None) -> Tensor:
        """`as_strided`, in place."""
    def resize_(self, size: Sizes, *sizes: builtins.int, memory_format: memory_format | None = None) -> Tensor:
        """Lays a new shape over the storage. Past its end, this tensor alone moves, and gains zeros."""
    def resize_as_(self, the_template: Tensor, *, memory_format: memory_format | None = None) -> Tensor:
        """`resize_`, to another tensor's shape."""
    def set_(self, source: Tensor | Storage | None = None, storage_offset: builtins.int = 0, size: Shape | None = None, stride: Shape | None = None) -> Tensor:
        """Makes this a view of a tensor or a storage, or of a part of its memory; or else empty."""
    def narrow(self, dim: builtins.int, start: builtins.int | Tensor, length: builtins.int) -> Tensor:
        """A view of `length` positions along an axis, from `start`."""
    def split(self, split_size: Sizes, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """`lmmc.split`."""
    def unsafe_split(self, split_size: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """`split` by one size. It is as safe as that here."""
    def split_with_sizes(self, split_sizes: Shape, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """Views of the listed sizes along an axis."""
    def unsafe_split_with_sizes(self, split_sizes: Shape, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """Views of the listed sizes along an axis."""
    def chunk(self, chunks: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """At most `chunks` views of one size along an axis, with perhaps a shorter last."""
    def unsafe_chunk(self, chunks: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """At most `chunks` views of one size along an axis, with perhaps a shorter last."""
    def tensor_split(self, indices_or_sections: Sizes | Tensor | None = None, dim: builtins.int = 0, *, sections: builtins.int | None = None, indices: Shape | None = None, tensor_indices_or_sections: Tensor | None = None) -> tuple[Tensor, ...]:
        """Views along an axis: so many, with sizes within 1 of each other, or cut at the indices."""
    def hsplit(self, indices_or_sections: Sizes | None = None, *more: builtins.int, sections: builtins.int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
        """`tensor_split` along axis 1, or a vector's only one. Sections must be equal."""
    def vsplit(self, indices_or_sections: Sizes | None = None, *more: builtins.int, sections: builtins.int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
        """`tensor_split` along axis 0. Sections must be equal."""
    def dsplit(self, indices_or_sections: Sizes | None = None, *more: builtins.int, sections: builtins.int | None = None, indices: Shape | None = None) -> tuple[Tensor, ...]:
        """`tensor_split` along axis 2. Sections must be equal."""
    def unbind(self, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """The view at each index of an axis, without that axis."""
    def view(self, size: Sizes | _dtype | None = None, *sizes: builtins.int, dtype: DType | None = None) -> Tensor:
        """The same memory in another shape, where one size may be -1, or as another dtype."""
    def view_as(self, other: Tensor) -> Tensor:
        """`view`, in another tensor's shape."""
    def reshape(self, shape: Sizes, *sizes: builtins.int) -> Tensor:
        """The elements in another shape, where one size may be -1: a view if possible, else a copy."""
    def reshape_as(self, other: Tensor) -> Tensor:
        """`reshape`, to another tensor's shape."""
    def flatten(self, start_dim: builtins.int = 0, end_dim: builtins.int = -1) -> Tensor:
        """`reshape`, with the axes from `start_dim` to `end_dim` merged into one."""
    def ravel(self) -> Tensor:
        """The elements as a contiguous vector: a view if the input is contiguous, else a copy."""
    def unflatten(self, dim: builtins.int, sizes: Shape) -> Tensor:
        """A view with one axis cut into several, where one size may be -1."""
    def permute(self, dims: Sizes, *axes: builtins.int) -> Tensor:
        """A view with the axes in the given order."""
    def movedim(self, source: Sizes, destination: Sizes) -> Tensor:
        """A view with some axes moved to new places, and the rest in their old order."""
    def moveaxis(self, source: Sizes, destination: Sizes) -> Tensor:
        """A view with some axes moved to new places, and the rest in their old order."""
    def transpose(self, dim0: builtins.int, dim1: builtins.int) -> Tensor:
        """A view with two axes swapped."""
    def swapdims(self, dim0: builtins.int, dim1: builtins.int) -> Tensor:
        """A view with two axes swapped."""
    def swapaxes(self, axis0: builtins.int, axis1: builtins.int) -> Tensor:
        """`transpose`, under NumPy's names."""
    def t(self) -> Tensor:
        """The transpose of a matrix. A vector or a 0-d tensor keeps its shape."""
    @property
    def T(self) -> Tensor:
        """A view with all axes reversed."""
    @property
    def mT(self) -> Tensor:
        """A view with the last two axes swapped."""
    def adjoint(self) -> Tensor:
        """The conjugate transpose over the last two axes: a view, but a copy if complex."""
    @property
    def mH(self) -> Tensor:
        """`adjoint()`."""
    @property
    def H(self) -> Tensor:
        """`adjoint()`, of one matrix."""
    def diagonal(self, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1) -> Tensor:
        """A view of the diagonal across two axes, which give way to a new last one."""
    def unfold(self, dimension: builtins.int, size: builtins.int, step: builtins.int) -> Tensor:
        """A view of windows of `size` along an axis, `step` apart, each on a new last axis."""
    def select(self, dim: builtins.int, index: builtins.int) -> Tensor:
        """The view at one index of an axis, without that axis."""
    def squeeze(self, dim: Axes = None, *axes: builtins.int) -> Tensor:
        """A view without the axes of size 1: all of them, or those among the given ones."""
    def unsqueeze(self, dim: builtins.int) -> Tensor:
        """A view with a new axis of size 1 at `dim`."""
    def storage_offset(self) -> builtins.int:
        """How many elements into its storage the tensor starts."""
    def as_strided(self, size: Shape, stride: Shape, storage_offset: builtins.int | None = None) -> Tensor:
        """A view with any sizes and strides that stay inside the storage."""
    def histc(self, bins: builtins.int = 100, min: builtins.float = 0, max: builtins.float = 0, *, out: Tensor | None = None) -> Tensor:
        """The counts in equal bins from `min` to `max`, or if those are equal over the whole range."""
    def histogram(self, bins: builtins.int | Tensor = 100, *, range: Sequence[builtins.float] | None = None, weight: Tensor | None = None, density: builtins.bool = False, out: Any = None) -> Any:
        """`(hist, bin_edges)`, from a number of bins or their edges. The last includes its right."""
    def quantile(self, q: Tensor | builtins.float, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, interpolation: str = "linear", out: Tensor | None = None) -> Tensor:
        """The value a fraction `q` of the way up an axis, or all. A vector `q` gives a first axis."""
    def nanquantile(self, q: Tensor | builtins.float, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, interpolation: str = "linear", out: Tensor | None = None) -> Tensor:
        """`quantile` of the elements that are not NaN."""
    def unique(self, sorted: builtins.bool = True, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: builtins.int | None = None) -> Any:
        """The distinct elements or slices, always sorted; if asked, where each went and how many."""
    def unique_consecutive(self, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: builtins.int | None = None) -> Any:
        """`unique`, but it merges only equal neighbours, and does not sort."""
    def sort(self, dim: builtins.int = -1, descending: builtins.bool = False, *, stable: builtins.bool | None = False, out: Any = None) -> Any:
        """`(values, indices)` in order along an axis. It is always stable, and NaN is the greatest."""
    def argsort(self, dim: builtins.int = -1, descending: builtins.bool = False, *, stable: builtins.bool = False, out: Tensor | None = None) -> Tensor:
        """The indices that `sort` gives."""
    def msort(self, *, out: Tensor | None = None) -> Tensor:
        """The values in order along the first axis."""
    def topk(self, k: builtins.int, dim: builtins.int = -1, largest: builtins.bool = True, sorted: builtins.bool = True, *, out: Any = None) -> Any:
        """`(values, indices)` of the `k` greatest or least along an axis, always as `sort` has them."""
    def kthvalue(self, k: builtins.int, dim: builtins.int = -1, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
        """`(values, indices)` of the `k`-th least along an axis, counting from 1."""
    def median(self, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
        """The lower median, or NaN if there is one; along an axis, `(values, indices)`."""
    def nanmedian(self, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
        """`median` of the elements that are not NaN."""
    def mode(self, dim: builtins.int = -1, keepdim: builtins.bool = False, *, out: Any = None) -> Any:
        """`(values, indices)` of the commonest along an axis: the least such, where it last occurs."""
    def bincount(self, weights: Tensor | None = None, minlength: builtins.int = 0) -> Tensor:
        """How often each of 0, 1, 2, ... occurs in a vector of integers, or the sum of its weights."""
