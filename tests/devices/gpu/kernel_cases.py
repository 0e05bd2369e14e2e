"""Calls that reach each path of each kernel: several groups, cut rows, ragged ends and strides.

Each takes `make(*shape, dtype=)`, which gives a random tensor on the device under test.
"""

import lmmc
import lmmc.nn.functional as F

CASES = {}


def case(function):
    CASES[function.__name__] = function


def indices(make, size, *shape):
    return make(*shape, dtype="int64") % size


@case
def maps(make):
    x = make(37, 61)
    tall = make(*[2] * 9).permute(*range(8, -1, -1))
    return x * x + 1, x.T + make(37), x[::-1, ::2].double(), tall.contiguous(), x.add_(x[::-1])


@case
def reductions(make):
    x, long, wide = make(70, 90), make(9000), make(3, 2, 700, dtype="float64")
    return (
        *(y.sum(axis) for y in (x, wide) for axis in (0, -1)),
        *(long.sum(), long.argmax(), long.view(-1, 2).amin(0), long.logsumexp(0), x.var(0)),
        *(wide.std(), wide.norm(), x.T.argmin(), (x / 50 + 1).prod(1), (x > 3).any(0), *x.max(1)),
    )


@case
def scans(make):
    x = make(3, 700)
    return (
        x.cumsum(1),
        x.cumsum(0),
        *x.round().cummax(1),
        x.logcumsumexp(1),
        (x / 50 + 1).cumprod(1),
    )


@case
def rows(make):
    x, wide = make(5, 2100), make(9, 40, dtype="float64")
    return (
        *(x.softmax(1), x.softmax(0), make(50, 33).log_softmax(0)),
        *(F.layer_norm(x, [2100], x[0], x[1]), F.rms_norm(wide, [40]), F.layer_norm(wide, [40])),
    )


@case
def products(make):
    a, b = make(70, 19), make(2, 19, 67)
    return a @ b, b.mT @ a.T, a[0] @ b, a @ a[1], make(5, 900) @ make(900, 5)


@case
def attention(make):
    query, key, value, mask = (
        make(2, 4, 9, 8),
        make(2, 2, 70, 8),
        make(2, 2, 70, 5),
        make(9, 70) > 0,
    )
    attend = F.scaled_dot_product_attention
    mask[3], mask[:, 7] = False, False
    spoiled = value.index_fill(2, lmmc.tensor([7], device=value.device), lmmc.nan)
    return (
        attend(query, key, value, is_causal=True, enable_gqa=True),
        attend(query, key, spoiled, mask, enable_gqa=True),
        attend(query * 1e25, key * 1e25, value, enable_gqa=True),
    )


@case
def indexing(make):
    x, index = make(40, 30), indices(make, 40, 600)
    assigned = x.clone()
    assigned[index, index % 30] = make(600)
    assigned[index[:5]] = 1
    return (
        *(x[index], x[x > 0], (x > 1).nonzero(), assigned, F.embedding(index, x)),
        x.index_add(0, index, make(600, 30)),
        x.scatter_reduce(1, indices(make, 30, 40, 50), make(40, 50), "amax"),
        index // (index + 1),
    )


@case
def sorting(make):
    x, numbers = (make(2, 700) * 9).round(), indices(make, 50, 900)
    return (
        *(*x.sort(), *x.topk(9), *x.median(1), *x.mode(1), *x.T.sort(descending=True)),
        *(numbers.bincount(), numbers.bincount(make(900)), lmmc.searchsorted(x.sort()[0], x + 0.5)),
    )


def with_gradients(function, *inputs):
    result = function(*[x.requires_grad_() for x in inputs])
    return result.detach(), *lmmc.autograd.grad(result, inputs, result.detach().cos())


@case
def images(make):
    def convolve(*operands):
        return F.conv2d(*operands, stride=(2, 1), padding=2, dilation=(1, 2), groups=2)

    shape = 2, 4, 9, 11
    return (
        *with_gradients(convolve, make(*shape), make(12, 2, 3, 2), make(12)),
        *with_gradients(lambda x: F.max_pool2d(x, 3, 2, 1), make(*shape)),
        *with_gradients(lambda x: F.avg_pool2d(x, 3, 2, 1), make(*shape)),
        *with_gradients(lambda x: F.interpolate(x, (20, 5), mode="bilinear"), make(*shape)),
    )


@case
def losses(make):
    target, weight = indices(make, 7, 300), make(7).abs()
    return with_gradients(
        lambda x: F.cross_entropy(x, target, weight, ignore_index=2), make(300, 7)
    )


@case
def quantized(make):
    results = []
    for format in ("int8", "int4", "fp8", "fp4"):
        weights = lmmc.quantize(make(37, 70), format, 16)
        results += [weights.int_repr(), weights.scales, F.embedding(indices(make, 37, 5), weights)]
        for count in (2, 9):  # in float64, since the CPU rounds a float32 input
            results.append(F.linear(make(count, 70, dtype="float64"), weights))
            results.append(make(count, 37, dtype="float64") @ weights)
    return results


@case
def chains(make):
    def layer(x, bias, counts):
        return (F.gelu(x + bias) * 0.5 + x).where(counts > 0, 2).bfloat16().float()

    return [lmmc.compile(layer)(make(33, 70), make(70), make(33, 1, dtype="int32"))]
