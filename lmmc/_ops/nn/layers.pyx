"""The layers of `nn.functional` that the engine computes."""
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Absent, Call, set_optional
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.dtypes cimport compute_dtype, promote
from lmmc._core.tensor.shape cimport can_broadcast
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int, parse_ints, to_tuple
from lmmc._tensor.dispatch.calls cimport dispatch, finish_view, start
from lmmc._tensor.dispatch.watching cimport is_watched
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc import _errors
from lmmc._errors import error, mismatch, wrong_type
from lmmc._ops._framework.checks import as_real
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import nn_and_top_function, nn_function


class PaddingError(_errors.IndexError, AssertionError):
    """PyTorch asserts that `padding_idx` names a row."""


cdef inline const lmmc_tensor_t *descriptor_of(Tensor tensor) noexcept:
    return NULL if tensor is None else &tensor.descriptor


cdef inline double parse_real(str op, value) except? -1:
    return value if type(value) is float else as_real(op, value)


cdef Tensor combine(lmmc_op_t op, Tensor a, Tensor b, lmmc_dtype_t dtype, Tensor out):
    """A binary op that gives this dtype. It asks for that only if promotion would not."""
    cdef Call call
    start(&call, op)
    call.inputs[0], call.inputs[1] = &a.descriptor, &b.descriptor
    if promote(a.descriptor.dtype, b.descriptor.dtype) != dtype:
        call.requested = dtype
    return dispatch(&call, a, out)


cdef Tensor affine(Tensor input, Tensor weight, Tensor bias):
    cdef const lmmc_tensor_t *x = live("linear", input)
    cdef const lmmc_tensor_t *matrix = live("linear", weight)
    cdef lmmc_dtype_t dtype = promote(x.dtype, matrix.dtype)
    cdef Tensor view
    if (x.ndim == 0 or matrix.ndim not in (1, 2)
            or x.dims[x.ndim - 1] != matrix.dims[matrix.ndim - 1]):
        raise mismatch(f"linear: a weight of shape {tuple(weight.shape)} does not fit an input of "
                       f"shape {tuple(input.shape)}; it must be (outputs, inputs) or (inputs,)")
    if matrix.ndim == 2:
        view = new_tensor(weight)
        weight = finish_view(view, weight, lmmc_tensor_transpose(matrix, 0, 1, &view.descriptor))
    if bias is None:
        return combine(LMMC_OP_MATMUL, input, weight, dtype, None)
    dtype = promote(dtype, live("linear", bias).dtype)
    cdef Tensor product = combine(LMMC_OP_MATMUL, input, weight, compute_dtype(dtype), None)
    if not can_broadcast(live("linear", bias).ndim, bias.descriptor.dims, &product.descriptor):
        raise mismatch(f"linear: a bias of shape {tuple(bias.shape)} does not broadcast to the "
                       f"result's shape {tuple(product.shape)}")
    cdef bint reuses = product.descriptor.dtype == dtype and not (is_watched(product)
                                                                  or is_watched(bias))
    return combine(LMMC_OP_ADD, product, bias, dtype, product if reuses else None)


@nn_function
def linear(Tensor input not None, weight: Tensor | QuantizedTensor,
           Tensor bias: Tensor | None = None, *, Tensor out: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`. The weight may be quantized."""
    if not isinstance(weight, Tensor):
        raise wrong_type("linear", "a Tensor as weight", weight)
    result = affine(input, weight, bias)
    return result if out is None else deliver("linear", result, out)


def padding_row(shape, padding_idx):
    padding, rows = parse_int("embedding", padding_idx), shape[0] if shape else 0
    if not -rows <= padding < rows:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"embedding: padding_idx {padding} is out of bounds for {rows} rows",
                    PaddingError)
    return padding + rows if padding < 0 else padding


@nn_function
def embedding(Tensor input not None, weight: Tensor | QuantizedTensor,
              padding_idx: int | None = None, max_norm: float | None = None, norm_type: float = 2.0,
              scale_grad_by_freq: bool = False, sparse: bool = False) -> Tensor:
    """The weight's rows that the input names. The weight may be quantized. Gradients are dense."""
    cdef Call call
    if not isinstance(weight, Tensor):
        raise wrong_type("embedding", "a Tensor as weight", weight)
    cdef int64_t padding = -1 if padding_idx is None else padding_row(weight.shape, padding_idx)
    if max_norm is not None:
        from lmmc._ops.nn.composite_layers import limit_rows
        limit_rows(weight, input, as_real("embedding", max_norm), as_real("embedding", norm_type))
    start(&call, LMMC_OP_EMBEDDING)
    call.attrs.nn.padding_idx, call.attrs.nn.by_frequency = padding, bool(scale_grad_by_freq)
    call.inputs[0], call.inputs[1] = &(<Tensor>weight).descriptor, &input.descriptor
    return dispatch(&call, weight, None)


cdef Tensor normalized(lmmc_op_t op, Tensor input, shape, Tensor weight, Tensor bias, double eps):
    cdef const char *name = lmmc_op_name(op)
    cdef Call call
    cdef Absent absent
    cdef Ints sizes
    parse_ints(name, shape, &sizes)
    cdef const lmmc_tensor_t *x = live(name, input)
    if not (1 <= sizes.size <= x.ndim and lmmc_dims_equals(
            as_dims(&sizes), lmmc_dims(&x.dims[x.ndim - sizes.size], sizes.size))):
        raise mismatch(f"{name.decode()}: normalized_shape {to_tuple(sizes.data, sizes.size)} must "
                       f"be one or more of the last sizes of shape {tuple(input.shape)}")
    start(&call, op)
    call.inputs[0], call.attrs.nn.normalized_axes, call.attrs.nn.eps = x, sizes.size, eps
    set_optional(&call, 1, descriptor_of(weight), &absent)
    if op == LMMC_OP_LAYER_NORM:
        set_optional(&call, 2, descriptor_of(bias), &absent)
    return dispatch(&call, input, None)


@nn_and_top_function
def layer_norm(Tensor input not None, normalized_shape: Sizes, Tensor weight: Tensor | None = None,
               Tensor bias: Tensor | None = None, eps: float = 1e-05) -> Tensor:
    """(input - mean) / sqrt(variance + eps) * weight + bias, over the last axes."""
    return normalized(LMMC_OP_LAYER_NORM, input, normalized_shape, weight, bias,
                      parse_real("layer_norm", eps))


@nn_and_top_function
def rms_norm(Tensor input not None, normalized_shape: Sizes, Tensor weight: Tensor | None = None,
             eps: float | None = None) -> Tensor:
    """input / sqrt(mean(input^2) + eps) * weight, over the last axes."""
    cdef double usual = DBL_EPSILON if input.descriptor.dtype == LMMC_FLOAT64 else FLT_EPSILON
    return normalized(LMMC_OP_RMS_NORM, input, normalized_shape, weight, None,
                      usual if eps is None else parse_real("rms_norm", eps))


@nn_function
def scaled_dot_product_attention(Tensor query not None, Tensor key not None, Tensor value not None,
                                 Tensor attn_mask: Tensor | None = None, dropout_p: float = 0.0,
                                 is_causal: bool = False, *, scale: float | None = None,
                                 enable_gqa: bool = False) -> Tensor:
    """softmax(query @ key.mT * scale + mask) @ value. Only dropout stores all the scores."""
    cdef double chance = parse_real("scaled_dot_product_attention", dropout_p)
    cdef const lmmc_tensor_t *x
    cdef Call call
    cdef Absent absent
    start(&call, LMMC_OP_ATTENTION)
    call.attrs.nn.is_causal, call.attrs.nn.groups_heads = bool(is_causal), bool(enable_gqa)
    if scale is not None:
        call.attrs.nn.scale = parse_real("scaled_dot_product_attention", scale)
    call.inputs[0] = x = live("attention", query)
    call.inputs[1], call.inputs[2] = &key.descriptor, &value.descriptor
    if scale is None:
        call.attrs.nn.scale = 1 / sqrt(max(x.dims[x.ndim - 1], 1) if x.ndim else 1)
    set_optional(&call, 3, descriptor_of(attn_mask), &absent)
    if chance == 0:
        return dispatch(&call, query, None)
    check(infer(&call))
    from lmmc._ops.nn.attention import attend_in_full
    return attend_in_full(query, key, value, attn_mask, call.attrs.nn.scale, is_causal, chance)[0]
