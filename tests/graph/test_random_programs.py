"""Random programs give the same bits compiled as they do eagerly."""

import numpy as np
import pytest
from comparing import assert_same_bits, check_compiled

import lmmc

from samples import ALL_DTYPES, broadcastable_shape, from_array, sample, tensor_of, threads

pytestmark = [pytest.mark.usefixtures("no_leaks"), pytest.mark.any_device]

UNARY = "neg abs exp tanh sigmoid relu sqrt square floor sign isnan logical_not clone conj".split()
BINARY = """add sub mul div maximum minimum lt eq floor_divide remainder bitwise_xor atan2
    logical_and copysign nextafter""".split()
IN_PLACE = "add_ mul_ sub_ copy_ div_ lt_".split()
REDUCTIONS = "sum mean amax argmin var logsumexp any count_nonzero prod nansum".split()
NUMBERS = [2, -1, 0, 0.5, -0.0, 1e-3, 3.25, True, float("inf"), 1j]
SMALL = [(), (1,), (7,), (3, 5), (5, 5), (4, 1, 6), (2, 0, 3), (2, 3, 4, 5)]
LARGE = [(70_001,), (257, 257), (3, 20_000), (20_000, 3), (9, 65, 130), (3000, 3, 3)]


def pick(rng, items):
    return items[rng.integers(len(items))]


def random_view(rng):
    start, step, axis = int(rng.integers(3)), pick(rng, [1, 2, -1]), int(rng.integers(-1, 1))
    views = [
        lambda x: x.mT,
        lambda x: x[start::step],
        lambda x: x[..., start:],
        lambda x: x[..., ::-1],
        lambda x: x.select(axis, 0),
        lambda x: x.reshape(-1),
        lambda x: x.unsqueeze(axis),
        lambda x: x.expand(2, *x.shape),
    ]
    return pick(rng, views)


def random_op(rng):
    """A function of three tensors, which may refuse them."""
    unary, binary, in_place = pick(rng, UNARY), pick(rng, BINARY), pick(rng, IN_PLACE)
    reduction, number, view = pick(rng, REDUCTIONS), pick(rng, NUMBERS), random_view(rng)
    dtype = getattr(lmmc, pick(rng, ALL_DTYPES + ["float32"] * 8))
    axis, keepdim = pick(rng, [0, -1, 1]), bool(rng.integers(2))
    ops = [
        *[lambda x, y, z: getattr(x, unary)()] * 4,
        *[lambda x, y, z: getattr(x, binary)(y)] * 6,
        *[lambda x, y, z: getattr(x, binary)(number)] * 3,
        *[lambda x, y, z: x.to(dtype)] * 2,
        lambda x, y, z: number - x,
        lambda x, y, z: lmmc.where(x > y, z, number),
        lambda x, y, z: x.clamp(-1, 1).add(y, alpha=3).addcmul(y, z, value=2),
        lambda x, y, z: view(x),
        lambda x, y, z: getattr(x, in_place)(y),
        lambda x, y, z: getattr(view(x), in_place)(view(y)),
        lambda x, y, z: getattr(x, in_place)(x.flip(0) * 2),
        lambda x, y, z: view(x).fill_(number),
        lambda x, y, z: lmmc.mul(x, y, out=z if z.numel() else None),
        lambda x, y, z: lmmc.zeros_like(x).add_(y),
        lambda x, y, z: lmmc.arange(x.shape[-1]).mul_(2) + x,
        lambda x, y, z: getattr(x * y, reduction)(),
        *[lambda x, y, z: getattr(x, reduction)(axis, keepdim=keepdim)] * 2,
        lambda x, y, z: x @ y.mT if x.numel() * y.numel() < 1e10 and len(x) < 300 else x,
        lambda x, y, z: x.cumsum(axis),
        lambda x, y, z: lmmc.cat([x, y], axis),
        lambda x, y, z: x[[0, -1, 0]],
        lambda x, y, z: x.index_put_((y > 0,), z.flatten()[0].to(x.dtype)),
    ]
    return pick(rng, ops)


def awaited(result):
    """A GPU raises at the next wait."""
    if lmmc.get_default_device().type != "cpu":
        lmmc.accelerator.synchronize(lmmc.get_default_device())
    return result


def run(program, results, *tensors):
    values = list(tensors)
    for op, operands in program:
        values.append(op(*(values[i] for i in operands)))
    return [values[i] for i in results]


def random_program(rng, tensors, length):
    """Keeps the ops that eager tensors accept. Recent values are likeliest to be used."""
    program, values = [], list(tensors)
    while len(program) < length:
        op = random_op(rng)
        operands = [max(len(values) - int(rng.geometric(p)), 0) for p in (0.7, 0.25, 0.25)]
        rehearsal = [values[i] for i in operands]
        if np.prod(np.max([(1,) * (8 - x.ndim) + x.shape[-8:] for x in rehearsal], 0)) > 3e5:
            continue
        try:
            values.append(awaited(op(*rehearsal)))
        except (lmmc.Error, IndexError):
            continue
        program.append((op, operands))
    return program, [len(values) - 1, *rng.integers(len(values), size=rng.integers(3)).tolist()]


def check_program(seed, shapes, length):
    rng = np.random.default_rng(seed)
    shape = pick(rng, shapes)
    dtypes = [pick(rng, ALL_DTYPES + ["float32"] * 20) for _ in range(3)]
    arrays = [sample(rng, broadcastable_shape(rng, shape), dtype) for dtype in dtypes[:2]]
    arrays.append(sample(rng, shape, dtypes[2]))
    is_scattered, aliases = rng.random() < 0.4, rng.random() < 0.2

    def make_arguments():
        layouts = np.random.default_rng(seed) if is_scattered else None
        tensors = [tensor_of(a, dtype, layouts) for a, dtype in zip(arrays, dtypes, strict=True)]
        return [tensors[2][None][0], *tensors[1:]] if aliases else tensors

    program, results = random_program(rng, make_arguments(), length)
    try:
        awaited(run(program, results, *make_arguments()))
    except ZeroDivisionError:  # a refused op may have written before it was refused
        return ""
    return check_compiled(lambda *tensors: run(program, results, *tensors), make_arguments, 1)


@pytest.mark.parametrize("batch", range(4))
@pytest.mark.parametrize("part", range(10))
def test_small_tensors(batch, part):
    texts = [check_program([batch, seed], SMALL, 2 + seed % 25) for seed in range(part, 150, 10)]
    assert sum("fused" in text for text in texts) > 3


@pytest.mark.cpu_only
def test_tensors_that_are_tiled_and_threaded(isa):
    texts = [check_program([len(isa), seed], LARGE, 2 + seed % 9) for seed in range(60)]
    assert sum("fused" in text for text in texts) > 20


@pytest.mark.parametrize("name", REDUCTIONS)
@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float64"])
@pytest.mark.cpu_only
def test_a_closing_reduction_over_any_axes(name, dtype):
    rng = np.random.default_rng(0)
    for shape in LARGE:
        x = tensor_of(sample(rng, shape, dtype), dtype)
        row = tensor_of(sample(rng, shape[-1:], dtype), dtype)
        for axis in (None, *range(len(shape)))[name == "logsumexp" :]:

            def reduced(x, row, axis=axis):
                terms = (x * 0.01 + row.sign()).permute(*reversed(range(x.ndim)))
                return getattr(terms, name)(*[axis] * (axis is not None))

            compiled, expected = lmmc.compile(reduced), reduced(x, row)
            assert f" = {name}(" in str(compiled.graph(x, row)).partition("fused:")[2]
            for count in (1, 3):
                with threads(count):
                    assert_same_bits(compiled(x, row), expected)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int32", "complex128"])
@pytest.mark.parametrize(
    ("left", "right"),
    [((70, 300), (300, 333)), ((3, 20, 9), (9, 50)), ((600, 5), (5, 4)), ((50,), (50, 700))],
)
@pytest.mark.cpu_only
def test_a_product_with_an_epilogue(dtype, left, right):
    rng = np.random.default_rng(1)
    shape = left[:-1] + right[1:]
    arrays = [sample(rng, sizes, dtype) for sizes in (left, right, shape[-1:], shape)]
    for seed in range(4):

        def make_arguments(seed=seed):
            layouts = np.random.default_rng(seed) if seed else None
            return [tensor_of(array, dtype, layouts) for array in arrays]

        def layer(x, weight, bias, residual):
            y = x @ weight + bias
            return y * y.neg() + residual

        text = check_compiled(layer, make_arguments, 1)
        assert seed or "matmul" in text.partition("fused:")[2]


def test_a_chain_with_more_inputs_ops_and_live_values_than_one_kernel_takes():
    def tangle(*xs):
        terms = [x.double() * (i + 0.5) for i, x in enumerate(xs * 3)]
        total = terms[0]
        for term in terms[::-1] + terms:
            total = (total - term).clamp(-100, 100)
        return total

    arrays = np.random.default_rng(2).standard_normal((20, 3001), np.float32)
    check_compiled(tangle, lambda: [lmmc.tensor(array) for array in arrays])
    check_compiled(tangle, lambda: [lmmc.tensor(arrays[0])] * 5)
    check_compiled(lambda x: tangle(*[x] * 5), lambda: [lmmc.tensor(arrays[0])])


@pytest.mark.parametrize("columns", [31, 64, 130, 255, 300])
def test_a_chain_with_one_transposed_input(columns):
    arrays = np.random.default_rng(3).standard_normal((2, 200, columns), np.float32)

    def make_arguments():
        return lmmc.tensor(arrays[0]), from_array(np.asfortranarray(arrays[1]))

    check_compiled(lambda x, y: (x + y) * x, make_arguments, 1)
