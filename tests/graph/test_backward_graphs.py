"""The backward pass of a compiled function is a graph, and gives the eager gradients' bits."""

import pytest
from comparing import assert_same_bits, tensors_in

import lmmc
from lmmc.autograd import grad
from lmmc.nn import functional as F

from op_samples.forms import arguments_of, forms_of
from op_samples.table import ROWS, Maker

pytestmark = pytest.mark.usefixtures("no_leaks")


def leaves(*shapes, seed=0):
    generator = lmmc.Generator().manual_seed(seed)
    return [lmmc.randn(shape, generator=generator, requires_grad=True) for shape in shapes]


def check(function, use, *shapes):
    """`use` gives what to compare, from a call's result and its arguments."""
    compiled = lmmc.compile(function)
    for seed in range(3):
        ours, theirs = leaves(*shapes, seed=seed), leaves(*shapes, seed=seed)
        assert_same_bits(use(compiled(*ours), *ours), use(function(*theirs), *theirs))
    return compiled.graph(*ours)


def of_sum(result, *inputs):
    total = sum((part * part).sum() for part in tensors_in(result) if part.requires_grad)
    return result, grad(total, inputs, allow_unused=True)


def block(x, gain, up, down):
    heads = F.layer_norm(x, (16,), gain).view(2, 8, 2, 8).transpose(1, 2)
    mixed = F.scaled_dot_product_attention(heads, heads, heads, is_causal=True)
    x = x + mixed.transpose(1, 2).flatten(2)
    logits = F.linear(F.gelu(F.linear(F.rms_norm(x, (16,)), up)), down)
    return F.cross_entropy(logits.flatten(0, 1), lmmc.arange(16) % 5)


def test_a_transformer_block_has_a_fused_graph_each_way():
    graph = check(block, of_sum, (2, 8, 16), (16,), (32, 16), (5, 32))
    assert "fused" in str(graph.backward) and str(graph.backward).split("\n", 1)[1] in str(graph)


def test_the_backward_graph_is_what_runs():
    (x,) = leaves(5)
    result = lmmc.compile(lambda x: (x.sin() * x).exp())(x)
    result.sum().backward(retain_graph=True)
    assert "Compiled" in result.grad_fn.next_functions[0][0].name()  # and was not unfolded


def gradients_of_sample(function, call, seed):
    arguments, options = arguments_of(call, seed)
    inputs = [x for x in tensors_in((arguments, options)) if x.is_floating_point()]
    inputs = [x.requires_grad_() for x in inputs]
    outputs = [y for y in tensors_in(function(arguments, options)) if y.requires_grad]
    weights = [lmmc.arange(y.numel()).cos().view(y.shape).to(y.dtype) for y in outputs]
    return outputs, grad(outputs, inputs, weights, allow_unused=True) if outputs else ()


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS if "float32" in row.dtypes}))
def test_samples(name):
    for row in (row for row in ROWS if row.name == name and "float32" in row.dtypes):
        for seed, call in enumerate(row.calls(Maker("float32", 0, False))):
            form = next(forms_of(name))

            def function(arguments, options, form=form):
                return form(*arguments, **options)

            try:
                lmmc.manual_seed(seed)
                expected = gradients_of_sample(function, call, seed)
            except (lmmc.Error, TypeError, AttributeError, UserWarning):
                continue
            if "empty" not in name:
                lmmc.manual_seed(seed)
                assert_same_bits(gradients_of_sample(lmmc.compile(function), call, seed), expected)


def two_stages(x, w):
    hidden = (x * w).tanh()
    return hidden, (hidden * x).exp()


def first_only(result, x, w):
    return grad(result[0].sum(), (x, w))


def one_input(result, x, w):
    return grad(result[1].sum(), w)


def each_in_turn(result, x, w):
    return [grad(part.sum(), x, retain_graph=True) for part in (*result, *result)]


def of_the_inner_result(result, x, w):
    return grad(result[1].sum(), (result[0], x))


def with_hooks(result, x, w):
    result[0].register_hook(lambda gradient: gradient * 3)
    result[0].retain_grad()
    x.register_hook(lambda gradient: gradient + 1)
    result[1].sum().backward()
    return x.grad, w.grad, result[0].grad


def second_order(result, x, w):
    (slope,) = grad(result[1].sum(), x, create_graph=True)
    return grad((slope * slope).sum(), (x, w, *result))


def after_a_write(result, x, w):
    return grad(result[0].clone().mul_(w).sum() + result[1][1:].sum(), (x, w))


@pytest.mark.parametrize(
    "use",
    [
        of_sum,
        first_only,
        one_input,
        each_in_turn,
        of_the_inner_result,
        with_hooks,
        second_order,
        after_a_write,
    ],
)
def test_each_way_to_ask_for_gradients(use):
    check(two_stages, use, (3, 4), (4,))


def fill_rows(x):
    table = x.new_zeros(3, 4)
    for i in range(3):
        table[i] = x[i] * (i + 1)
    table[table < 0] = 0
    return table.T, table.mul(x).relu_()


@pytest.mark.parametrize("function", [fill_rows, lambda x: x.sort(-1), lambda x: x.T[1:].exp()[0]])
def test_views_and_writes_inside(function):
    check(function, of_sum, (3, 4))


def test_unusual_values_get_the_careful_gradient():
    function = lmmc.compile(lambda x: x.prod())
    for values, expected in (
        ([2.0, 3, 4], [12, 8, 6]),
        ([2.0, 0, 4], [0, 8, 0]),
        ([1.0] * 3, [1] * 3),
    ):
        x = lmmc.tensor(values, requires_grad=True)
        assert grad(function(x), x)[0].tolist() == expected


def test_saved_tensors_are_freed_and_checked_as_in_eager_code():
    function, (x,) = lmmc.compile(lambda x: x.sin().exp()), leaves(4)
    (result := function(x)).sum().backward()
    with pytest.raises(lmmc.Error, match="retain_graph"):
        result.sum().backward()
    (result := function(x)).add_(1)
    with pytest.raises(lmmc.Error, match="in-place"):
        result.sum().backward()


def test_runs_that_are_alive_together_keep_their_own_saved_tensors():
    (weight,), step = leaves(4), lambda state: (state * weight).tanh()
    gradients = []
    for function in lmmc.compile(step), step:
        state = lmmc.ones(4)
        for _ in range(5):
            state = function(state)
        gradients.append(grad(state.sum(), weight))
    assert_same_bits(*gradients)


@pytest.mark.parametrize("use", [F.linear, lambda x, h: x * h[0], lambda x, h: x @ h.T])
def test_a_view_of_a_captured_view_passes_through_it(use):
    w, x = leaves((2, 2), (1, 2))
    h = w.T
    compiled = lmmc.compile(lambda x: use(x, h).sum())
    assert_same_bits(grad(compiled(x), h), grad(use(x, h).sum(), h))
    with h.register_hook(lambda gradient: gradient * 0):
        compiled(x).backward()
    assert not w.grad.any()
    h = h.detach().requires_grad_()
    compiled(x).backward()
    assert h.grad.any() and not w.grad.any()


def test_views_of_captured_tensors_keep_their_identity():
    w, x = leaves((2, 2), (2, 2))
    h = w.T
    y, same = lmmc.compile(lambda x: (x @ h, h))(x)
    assert same is h and grad(y.sum(), same)[0].any()
    first, second = lmmc.compile(lambda: (w[:],) * 2)()
    assert first is second
    assert grad(lmmc.compile(lambda: h[0])().sum(), h)[0].tolist() == [[1, 1], [0, 0]]


def test_backward_frees_what_only_a_dropped_result_needs():
    (x,) = leaves(10**5)
    compiled = lmmc.compile(lambda x: ((h := x * 2).sum(), h.tanh().exp().sum()))
    losses, sizes = [], []
    for _ in range(4):
        losses.append(compiled(x)[0])
        losses[-1].backward()
        sizes.append(lmmc.memory_stats()["live_bytes"])
    assert sizes[-1] - sizes[1] < x.nbytes
