"""Run as a script, with a part and a size in kB, it calls every op on a thread with that stack.

Each op's name is printed first, so that the last line tells which one crashed.
"""

import contextlib
import itertools
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import stack_size

import lmmc
from lmmc._ops.runtime import switch_isa
from lmmc.nn import functional as F

from op_samples.forms import arguments_of, forms_of
from op_samples.table import INEXACT, ROWS, Maker, mapped
from samples import ALL_DTYPES

SIDE = 256  # enough for the blocked kernels, and a stride that a transpose has to buffer


def matrices(dtype):
    """One in each layout, all well conditioned."""
    x = (lmmc.rand(SIDE, SIDE) * 2 + SIDE * lmmc.eye(SIDE) / 4).to(getattr(lmmc, dtype))
    return x, x.T, x.repeat(1, 4)[:, ::4].T


def rows_of(x):
    return lmmc.randint(0, len(x), (4 * SIDE,), dtype=lmmc.int32)[::-2]


def places_in(x):
    return lmmc.randint(0, len(x), x.shape, dtype=lmmc.int16).T


def images(x):
    return x.unflatten(0, (2, 8, -1))[..., :64]


def positive(x):
    return x @ x.mH


def mixed(x):
    """Seven operands, none of which lies as another does."""
    return x * x[0] + x[:, :1] * x[::-1] - x[1] * x[:, ::-1] + x[:, 1:2]


LARGE = {
    "convert": lambda x: lmmc.empty(SIDE, 2 * SIDE, dtype=lmmc.cdouble)[:, ::2].copy_(x),
    "where": lambda x: lmmc.where(x.T.bool(), x.to(lmmc.int8), x.T),
    "out": lambda x: lmmc.mul(x.detach(), x.T.bool(), out=lmmc.empty_like(x, dtype=lmmc.cdouble).T),
    "chain": lambda x: (mixed(x) * x.T).exp(),
    "sum of a chain": lambda x: (mixed(x).sum(0), mixed(x).sum(1), mixed(x).amax()),
    "epilogue": lambda x: ((x @ x + mixed(x)).tanh(), (x[:4] @ x + x[0]).tanh()),
    "sum": lambda x: [x.sum(axis, dtype=lmmc.cdouble) for axis in (0, 1, None)],
    "wide sum": lambda x: x.T.reshape(4, -1).T.contiguous().T.sum(0),
    "statistics": lambda x: [
        op(x, axis) for op in (lmmc.var, lmmc.logsumexp, lmmc.argmax, lmmc.prod) for axis in (0, 1)
    ],
    "norm": lambda x: [lmmc.linalg.vector_norm(x, 3, axis) for axis in (0, 1)],
    "cumsum": lambda x: [x.cumsum(axis, dtype=lmmc.half) for axis in (0, 1)],
    "scans": lambda x: [
        op(x, axis) for op in (lmmc.softmax, lmmc.cummax, lmmc.logcumsumexp) for axis in (0, 1)
    ],
    "sort": lambda x: (x.sort(0), x.flatten().sort(), x.topk(9), x.median(0), x[:4].mode()),
    "search": lambda x: lmmc.searchsorted(x[0].sort().values, x),
    "gather": lambda x: (x.gather(0, places_in(x).long()), x[rows_of(x)], x[:, rows_of(x)]),
    "scatter": lambda x: x.clone().scatter_add_(0, places_in(x).long().T, x),
    "index_put": lambda x: x.to(lmmc.cdouble).index_put((rows_of(x)[:SIDE],), x, accumulate=True),
    "mask": lambda x: (x[x.T != 1], x.nonzero()),
    "bincount": lambda x: places_in(x).flatten().bincount(x.detach().flatten()),
    "products": lambda x: (x @ x, x[:4] @ x, x @ x[0], x[:4] @ x[:, :4], images(x) @ images(x).mT),
    "small products": lambda x: x.reshape(-1, 4, 4).mT @ x.reshape(-1, 4, 4),
    "quantized": lambda x: [
        (F.linear(x[:rows], weights), weights.dequantize())
        for weights in (lmmc.quantize(x.detach(), format) for format in ("int8", "int4"))
        for rows in (1, SIDE)
    ],
    "sparse": lambda x: (x.to_sparse_csr() @ x, x.to_sparse_csc() @ x),
    "layers": lambda x: (F.layer_norm(x, (SIDE,), x[0]), F.embedding(rows_of(x), x), F.gelu(x)),
    "channel norms": lambda x: F.group_norm(x.half(), 1, x[0]),
    "attention": lambda x: F.scaled_dot_product_attention(x[None], x[None], x[None], x),
    "convolution": lambda x: F.conv2d(images(x), images(x)[..., :3, :3]),
    "pooling": lambda x: (F.max_pool2d(images(x), 2), F.avg_pool2d(images(x), 3)),
    "fft": lambda x: (lmmc.fft.fft2(x), lmmc.fft.fft(x.flatten()[:5003])),
    "lu": lambda x: (lmmc.linalg.lu(x), lmmc.linalg.qr(x), lmmc.linalg.det(x)),
    "solve": lambda x: (lmmc.linalg.inv(x), lmmc.linalg.solve_triangular(x, x, upper=True)),
    "cholesky": lambda x: lmmc.linalg.cholesky(positive(x)),
    "spectra": lambda x: (lmmc.linalg.svdvals(x[:80, :80]), lmmc.linalg.eigvals(x[:80, :80])),
}


def instruction_sets():
    for name in ("baseline", "avx2", "avx512"):
        with contextlib.suppress(lmmc.Error):
            switch_isa(name)
            yield name


def tensors_in(value):
    found = []
    mapped(found.append, list(value) if isinstance(value, tuple) else value)
    return [item for item in found if isinstance(item, lmmc.Tensor)]


def eagerly(form, arguments, options):
    form(*arguments, **options)


def compiled(form, arguments, options):
    lmmc.compile(lambda arguments, options: form(*arguments, **options))(arguments, options)


def with_gradients(form, arguments, options):
    def leaf(value):
        is_inexact = isinstance(value, lmmc.Tensor) and str(value.dtype)[5:] in INEXACT
        return value.detach().requires_grad_() if is_inexact else value

    for result in tensors_in(form(*mapped(leaf, arguments), **options)):
        if result.requires_grad:
            result.backward(lmmc.ones_like(result), retain_graph=True)


WAYS = (eagerly, compiled, with_gradients)


def try_samples():
    """A row's dtypes share its calls out, and the ways and instruction sets take turns."""
    turns = itertools.cycle(itertools.product(instruction_sets(), WAYS))
    for row in ROWS:
        print(row.name, flush=True)
        form, step = next(forms_of(row.name)), min(len(row.dtypes), 5)
        for first, dtype in enumerate(row.dtypes):
            calls = list(enumerate(row.calls(Maker(dtype, 0, False))))
            for seed, call in calls[first % min(step, len(calls) or 1) :: step]:
                isa, way = next(turns)
                switch_isa(isa)
                with contextlib.suppress(lmmc.Error, TypeError, AttributeError):
                    way(form, *arguments_of(call, seed))


def try_large_tensors():
    isas = list(instruction_sets())
    inputs = {dtype: matrices(dtype) for dtype in ALL_DTYPES}
    for name, form in LARGE.items():
        print(name, flush=True)
        successes = 0
        for turn, dtype in enumerate(ALL_DTYPES):
            for i, way in enumerate(WAYS):
                switch_isa(isas[(turn // 3 + i) % len(isas)])
                with contextlib.suppress(lmmc.Error):
                    way(form, (inputs[dtype][(turn + i) % 3],), {})
                    successes += 1
        assert successes, name


PARTS = {"samples": try_samples, "large": try_large_tensors}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    lmmc.manual_seed(0)
    stack_size(int(sys.argv[2]) << 10)
    ThreadPoolExecutor().submit(PARTS[sys.argv[1]]).result()
