"""tensordot, einsum and the products built on the engine's contraction, against NumPy."""

from string import ascii_letters

import numpy as np
import pytest

import lmmc
from lmmc._ops.products.einsum_plan import plan_einsum
from lmmc._ops.products.product_order import chain_order

from samples import (
    ALL_DTYPES,
    assert_holds,
    assert_same,
    bytes_of,
    kind,
    promoted,
    random_array,
    refused,
    tensor_of,
    threads,
)


def whole_numbers(rng, shape, dtype="float64"):
    """Small enough that every order of summation is exact."""
    values = rng.integers(0 if dtype[0] == "u" else -3, 4, shape)
    return values + 1j * rng.integers(-3, 4, shape) if kind(dtype) == "c" else np.asarray(values)


def check_tensordot(rng, shapes, axes, dtypes):
    a, b = (whole_numbers(rng, *pair) for pair in zip(shapes, dtypes, strict=True))
    expected, common = np.tensordot(a, b, axes), promoted(*dtypes)
    for layout in (None, rng):
        x, y = tensor_of(a, dtypes[0], layout), tensor_of(b, dtypes[1], layout)
        assert_holds(lmmc.tensordot(x, y, axes), expected, common)
        out = tensor_of(np.ones(expected.shape), common, rng)
        assert_holds(lmmc.tensordot(x, y, axes, out), expected, common)


@pytest.mark.parametrize("seed", range(4))
def test_tensordot_over_random_axes_and_dtypes(seed, isa, no_leaks):
    rng = np.random.default_rng(seed)
    for _ in range(60):
        depth = rng.choice([0, 1, 2, 2, 3, 3, 7, 7], rng.integers(4)).tolist()
        shapes, axes = [], []
        for _ in range(2):
            sizes = depth + rng.choice([1, 2, 3, 9], rng.integers(3)).tolist()
            order = rng.permutation(len(sizes))
            shapes.append([sizes[axis] for axis in order])
            axes.append(np.argsort(order)[: len(depth)].tolist())
        check_tensordot(rng, shapes, axes, rng.choice(ALL_DTYPES[1:], 2).tolist())


@pytest.mark.parametrize("dtype", ["int32", "bfloat16", "float32", "complex128"])
@pytest.mark.parametrize(
    ("shapes", "axes"),
    [
        (((3, 40, 70), (40, 20)), ([1], [0])),  # rows that do not merge
        (((20, 40), (3, 40, 70)), ([1], [1])),  # columns
        (((2, 9, 65), (3, 9, 64)), ([1], [1])),  # both
        (((70, 5, 66), (5, 3)), ([1], [0])),
        (((30, 7, 20), (20, 9, 30)), ([0, 2], [2, 0])),  # depth
        (((50, 30, 40), (50, 30, 40)), ([2, 0, 1], [2, 0, 1])),
        (((2,) * 9, (2,) * 9), ([4], [2])),  # the highest rank
        (((2,) * 16, ()), ([], [])),
    ],
)
def test_tensordot_with_long_or_many_axes(shapes, axes, dtype):
    with threads(3):
        check_tensordot(np.random.default_rng(0), shapes, axes, [dtype, dtype])


def test_tensordot_has_the_same_bits_on_any_number_of_threads():
    rng = np.random.default_rng(1)
    a, b = (lmmc.from_numpy(random_array(rng, s)) for s in [(5, 30, 80, 11), (11, 70, 30)])
    results = set()
    for count in (1, 2, 7):
        with threads(count):
            results.add(bytes_of(lmmc.tensordot(a, b, ([1, 3], [2, 0]))))
    assert len(results) == 1


@pytest.mark.parametrize(
    ("other", "axes", "copies"),
    [
        ((70, 2), ([1], [0]), False),
        ((80, 70), ([2, 1], [0, 1]), False),
        ((60, 80), ([0, 2], [0, 1]), True),
    ],
)
def test_an_operand_is_copied_only_if_its_axes_do_not_merge(other, axes, copies):
    a, b = lmmc.ones(60, 70, 80), lmmc.ones(other)
    lmmc.empty_cache()
    lmmc.tensordot(a, b, axes)
    assert (lmmc.memory_stats()["cached_bytes"] >= a.nbytes) == copies


def test_tensordot_refusals(no_leaks):
    with refused(ValueError, r"tensordot: .* axes \(1,\) of shape \(2, 3\) .* sizes differ"):
        lmmc.tensordot(lmmc.ones(2, 3), lmmc.ones(2, 3), ([1], [0]))
    with refused(ValueError, "rank of 18"):
        lmmc.tensordot(lmmc.ones((1,) * 9), lmmc.ones((1,) * 9), 0)
    tall = lmmc.ones(1, 1).expand(1 << 40, 1)
    with refused(ValueError, "too large"):
        lmmc.tensordot(tall, tall.T)


EQUATIONS = [
    ("", ()), ("->", ()), (",", (), ()), ("i,->i", (3,), ()), ("ba", (2, 3)), ("aB", (2, 3)),
    ("ii", (3, 3)), ("iii->i", (3, 3, 3)), ("ijij->ji", (2, 3, 2, 3)),
    ("iij,jkk", (2, 2, 3), (3, 4, 4)),
    ("i...i", (3, 2, 3)), ("...,...", (2, 1), (3,)), ("a...,...b->b...a", (2, 3, 1), (4, 5)),
    ("ij->...ji", (2, 3)), (" i j , j k -> k i ", (2, 3), (3, 4)), ("ij,jk", (2, 1), (3, 4)),
    ("ij,ij->j", (40, 50), (40, 50)), ("ij,jk->", (2, 3), (3, 4)), ("i,j,k", (2,), (3,), (4,)),
    ("i,i,i", (5,), (5,), (5,)), ("ij,jk,ki", (2, 3), (3, 4), (4, 2)), ("ij,jk", (2, 0), (0, 3)),
    ("bqhd,bkhd->bhqk", (2, 70, 3, 40), (2, 66, 3, 40)),
    ("ea,fb,abcd,gc,hd->efgh", (2, 3), (2, 3), (3, 3, 3, 3), (4, 3), (2, 3)),
]  # fmt: skip


@pytest.mark.parametrize("case", EQUATIONS, ids=lambda case: repr(case[0]))
def test_einsum(case):
    rng = np.random.default_rng(0)
    equation, *shapes = case
    arrays = [whole_numbers(rng, shape).astype("float64") for shape in shapes]
    tensors = [tensor_of(array, "float64", rng) for array in arrays]
    assert_same(lmmc.einsum(equation, *tensors), np.einsum(equation, *arrays))


def random_einsum(rng):
    """Each operand's sublist and shape, and the output's sublist or None."""
    sizes = rng.choice([1, 2, 3, 4, 0], 6, p=[0.1, 0.3, 0.3, 0.27, 0.03]).tolist()
    batch = rng.choice([1, 2, 3], rng.integers(3)).tolist()
    sublists, shapes = [], []
    for _ in range(rng.integers(1, 6)):
        own = [1 if rng.random() < 0.1 else size for size in sizes]
        sublist = rng.integers(6, size=rng.integers(5)).tolist()
        shape = [own[label] for label in sublist]
        if rng.random() < 0.3:
            place, covered = rng.integers(len(sublist) + 1), batch[rng.integers(3) :]
            shape[place:place] = [1 if rng.random() < 0.2 else size for size in covered]
            sublist.insert(place, ...)
        sublists.append(sublist)
        shapes.append(shape)
    used = sorted({label for sublist in sublists for label in sublist} - {...})
    output = rng.permutation(used).tolist()[: rng.integers(len(used) + 1)]
    output.insert(rng.integers(len(output) + 1), ...)
    return sublists, shapes, [output] if rng.random() < 0.7 else []


@pytest.mark.parametrize("dtype", ["int64", "float32", "complex128"])
def test_random_einsums(dtype, no_leaks):
    rng = np.random.default_rng(len(dtype))
    for _ in range(400):
        sublists, shapes, output = random_einsum(rng)
        ours, theirs = [], []
        for sublist, shape in zip(sublists, shapes, strict=True):
            array = whole_numbers(rng, shape, dtype)
            ours += [tensor_of(array, dtype, rng), sublist]
            theirs += [array, sublist]
        assert_holds(lmmc.einsum(*ours, *output), np.einsum(*theirs, *output), dtype)


def test_einsum_without_arithmetic_is_a_view():
    matrix = lmmc.zeros(2, 2)
    lmmc.einsum("ii->i", matrix).fill_(1)
    assert matrix.tolist() == [[1, 0], [0, 1]]


def test_einsum_avoids_large_intermediates():
    plan = plan_einsum("ij,kl,jk,l->i", (99, 99), (99, 99), (99, 99), (99,))
    assert [step[:2] for step in plan.steps] == [(1, 3), (1, 2), (0, 1)]


@pytest.mark.parametrize("terms", [["a"], ["ab", "bc", "ca"], [""], list(ascii_letters)])
def test_einsum_of_thousands_of_operands(terms):
    """Trying every pair at every step would take hours."""
    terms = terms * (2000 // len(terms))
    operands = [lmmc.eye(2) if len(term) == 2 else lmmc.ones([2] * len(term)) for term in terms]
    expected = 2 ** len({term if len(term) < 2 else "a" for term in terms} - {""})
    assert lmmc.einsum(",".join(terms) + "->", *operands) == expected


@pytest.mark.parametrize("name", ["addmm", "addmv", "baddbmm", "addbmm", "addr"])
@pytest.mark.parametrize("zero", ["alpha", "beta"])
def test_a_factor_of_zero_hides_its_term(name, zero):
    ranks = {"addmm": (2, 2), "addmv": (2, 1), "addr": (1, 1)}.get(name, (3, 3))
    addend, factor = (1.0, np.inf) if zero == "alpha" else (np.nan, 1.0)
    input = lmmc.full((1,), addend, requires_grad=True)
    a, b = (lmmc.full((1,) * rank, factor, requires_grad=True) for rank in ranks)
    result = getattr(lmmc, name)(input, a, b, **{zero: 0})
    result.sum().backward()
    assert result == 1
    assert [input.grad, a.grad, b.grad] == ([1, 0, 0] if zero == "alpha" else [0, 1, 1])


@pytest.mark.parametrize(
    ("equation", "shapes", "fault"),
    [
        ("i1", [(2, 2)], "'1' in 'i1' is neither"),
        ("i..", [(2,)], "'.' in 'i..' is neither"),
        ("i->i->i", [(2,)], "'-' in 'i->i' is neither"),
        ("...i...", [(2,)], "more than one"),
        ("i->ii", [(2,)], "repeats 'i'"),
        ("i->j", [(2,)], "has 'j', but no operand"),
        ("i,j", [(2,)], "takes 2 operands, not 1"),
        ("i,...jk", [(2,), (2,)], r"operand 1, of shape \(2,\)"),
        ("ii", [(3, 1)], "i has size 1 in operand 0, .* but size 3"),
        ("ij,j", [(2, 3), (4,)], "j has size 4 in operand 1, .* but size 3"),
        ("...,...", [(2,), (3,)], r"\.\.\.\[-1\] has size 3"),
    ],
)
def test_einsum_names_the_fault(equation, shapes, fault):
    with refused(ValueError, f"einsum: .*{fault}"):
        lmmc.einsum(equation, *map(lmmc.ones, shapes))


def test_einsum_refuses_other_types():
    for arguments in [("i", [1, 2]), (lmmc.ones(2), "i"), (lmmc.ones(2), [0.5]), (3, [0])]:
        with refused(TypeError, "einsum"):
            lmmc.einsum(*arguments)


def test_multi_dot_takes_the_cheapest_order():
    """The chain in Cormen's Introduction to Algorithms, at 15,125 multiplications."""
    sizes, cost = [30, 35, 15, 5, 10, 20, 25], 0
    for left in chain_order(*zip(sizes[:-1], sizes[1:], strict=True)):
        cost += sizes[left] * sizes.pop(left + 1) * sizes[left + 1]
    assert cost == 15_125


def test_in_place_forms_read_first_and_never_resize():
    values = np.arange(9.0).reshape(3, 3)
    a, b = lmmc.tensor(values), lmmc.tensor(values)
    assert_same(a.addmm_(a, a.T, beta=2), 2 * values + values @ values.T)
    assert_same(b.addr_(b[0], b[:, 1]), values + np.outer(values[0], values[:, 1]))
    with refused(ValueError, "shape"):
        a[0].addbmm_(a[None], a[None])
    with refused(ValueError, "shape"):
        lmmc.ones(0).addr_(a[0], lmmc.ones(0))


def test_half_types_round_once():
    """2049 is no float16, so rounding it on the way would lose the last 1."""
    row, column, one = lmmc.tensor([[2048.0, 1.0]]).half(), lmmc.ones(2, 1).half(), lmmc.ones(1, 1)
    assert lmmc.addmm(one.half(), row, column).item() == 2050
    three = 3 * one.half()
    assert lmmc.linalg.multi_dot([row, column, three]).item() == 6148
    assert lmmc.einsum("ij,kl->", row, three).item() == 6148
