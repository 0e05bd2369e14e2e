"""`autocast`."""

import threading

import pytest

import lmmc
from lmmc import amp, bfloat16, float16, float32
from lmmc.nn import functional as F

from op_samples.forms import arguments_of
from op_samples.table import ROWS, Maker

pytestmark = pytest.mark.any_device

# In some forms, PyTorch casts these by the listed ops that it happens to make them of.
COMPOSED_OTHERWISE = set(
    """affine_grid corrcoef cov einsum inner interpolate l1_loss local_response_norm matrix_power
    max_pool3d mse_loss multi_head_attention_forward pad pinv tensordot""".split()
)


@pytest.fixture
def kind():
    return lmmc.empty(0).device.type


def matrices():
    lmmc.manual_seed(0)
    return lmmc.randn(4, 4), lmmc.randn(4, 4, requires_grad=True)


def test_products_are_narrow_and_losses_wide(kind):
    x, w = matrices()
    with lmmc.autocast(kind, bfloat16):
        products = [x @ w, x.mm(w), F.linear(x, weight=w.T), lmmc.einsum("ij,jk", [x, w])]
        loss = F.mse_loss(products[0], x)
        outer = lmmc.einsum("i,j->ij", x[0].cpu(), x[0].cpu())
        untouched = [outer, x + w, x.clone().addmm_(x, x), lmmc.mm(x, x, out=lmmc.empty(0))]
        assert (x.double() @ x.double()).dtype is lmmc.float64
        assert (x.long() @ x.long()).dtype is lmmc.int64
        assert x.half().prod(dtype=float16).dtype is float16
        assert (x.to("meta") @ x.to("meta")).dtype is float32
    expected = x.bfloat16() @ w.bfloat16()
    for product in products:
        lmmc.testing.assert_close(product, expected, rtol=0, atol=0)
    assert [y.dtype for y in (loss, *untouched, x @ w)] == [float32] * 6
    (gradient,) = lmmc.autograd.grad(F.mse_loss(expected.float(), x), w)
    loss.backward()
    assert w.grad.dtype is float32 and w.grad.equal(gradient)


@pytest.mark.cpu_only
def test_the_cpu_widens_only_some_modes_of_padding():
    x = lmmc.ones(1, 3, dtype=bfloat16)
    with lmmc.autocast("cpu"):
        padded = [F.pad(x, (1, 1)), F.pad(x, (1, 1), "reflect"), F.pad(x, (1, 1), mode="replicate")]
    assert [y.dtype for y in padded] == [bfloat16, float32, float32]


def test_a_gpu_has_a_longer_list(gpu):
    x = lmmc.ones(2, 2, dtype=float16, device=gpu)
    with lmmc.autocast(gpu.type):
        assert {y.dtype for y in (x**2, 2**x, 1 / x, x.sum(), x.exp(), x.softmax(0))} == {float32}
        assert {y.dtype for y in (x / 2, x.float().mv(x[0]), x.cpu().exp())} == {float16}


def test_blocks_nest_and_belong_to_their_thread(kind):
    def state():
        return lmmc.is_autocast_enabled(kind), lmmc.get_autocast_dtype(kind)

    seen, usual = [], bfloat16 if kind == "cpu" else float16
    with lmmc.autocast(kind, float16):
        with pytest.raises(KeyError), lmmc.autocast(kind, bfloat16, enabled=False):
            assert state() == (False, bfloat16)
            raise KeyError
        assert lmmc.autocast(kind)(state)() == state() == (True, float16)
        thread = threading.Thread(target=lambda: seen.append(state()))
        thread.start()
        thread.join()
    assert seen == [state()] == [(False, usual)]
    with lmmc.autocast(kind, enabled=False):
        lmmc.set_autocast_enabled(kind, True)
        lmmc.set_autocast_dtype(kind, bfloat16)
        assert state() == (True, bfloat16)
    assert state() == (False, usual)


def test_what_is_no_half_type_or_device_is_refused():
    with pytest.warns(UserWarning, match="no half type"), lmmc.autocast("cpu", float32):
        assert not lmmc.is_autocast_enabled("cpu")
    with pytest.raises(ValueError, match="not 'mps'"):
        lmmc.autocast("mps")


def test_a_backward_pass_is_not_autocast(kind):
    x, w = matrices()
    y = (x @ w).square().sum()
    (expected,) = lmmc.autograd.grad(y, w, retain_graph=True)
    with lmmc.autocast(kind):
        assert lmmc.autograd.grad(y, w)[0].equal(expected)


@pytest.mark.cpu_only
def test_a_weight_is_cast_once_until_it_changes(no_leaks):
    x, w = lmmc.ones(1, 256), lmmc.ones(256, 256, requires_grad=True)
    with lmmc.autocast("cpu"):
        with lmmc.no_grad():
            x @ w
        before, x = lmmc.memory_stats()["live_bytes"], x.requires_grad_()
        results = [x @ w for _ in range(20)]
        assert lmmc.memory_stats()["live_bytes"] - before < w.nbytes
        results[0].sum().backward()
        assert w.grad is not None
        changes = [
            lambda: w.data.fill_(2),
            lambda: w.detach().numpy().fill(3),
            lambda: setattr(w, "data", lmmc.full_like(w, 4)),
        ]
        for value, change in enumerate(changes, 2):
            change()
            assert (x @ w)[0, 0] == 256 * value


@pytest.mark.parametrize("is_inside", [False, True])
def test_a_compiled_call_does_what_the_eager_one_does(kind, is_inside):
    x, w = matrices()

    def loss(x):
        with lmmc.autocast(kind, enabled=False):
            y = x @ w
        return F.mse_loss((y @ w).relu() @ w, x)

    function = lmmc.autocast(kind)(loss) if is_inside else loss
    compiled = lmmc.compile(function, fullgraph=True)
    for dtype, enabled in [(float16, False), (float16, True), (bfloat16, True), (float16, False)]:
        with lmmc.autocast(kind, dtype, enabled, cache_enabled=False):
            ours, expected = compiled(x), function(x)
        lmmc.testing.assert_close(ours, expected)
        lmmc.testing.assert_close(lmmc.autograd.grad(ours, w), lmmc.autograd.grad(expected, w))


@pytest.mark.parametrize(("cast_inputs", "expected"), [(None, bfloat16), (float32, float32)])
def test_a_functions_backward_can_repeat_its_autocast(kind, cast_inputs, expected):
    seen = []

    class Square(lmmc.autograd.Function):
        @staticmethod
        @amp.custom_fwd(device_type=kind, cast_inputs=cast_inputs)
        def forward(ctx, x):
            return x @ x

        @staticmethod
        @amp.custom_bwd(device_type=kind)
        def backward(ctx, grad):
            seen.append((grad.float() @ grad.float()).dtype)
            return grad

    with lmmc.autocast(kind, bfloat16):
        y = Square.apply(matrices()[1].half())
    y.sum().backward()
    assert seen == [y.dtype] == [expected]


@pytest.mark.cpu_only
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_every_op_gives_pytorchs_dtype(torch, referee, dtype, pytestconfig):
    def dtypes_from(library, form, given, enabled):
        with library.autocast("cpu", enabled=enabled):
            result = referee.attempt(form, library, *given)
        return [str(y.dtype).split(".")[1] for y in referee.leaves(result, library.Tensor)]

    def agree(name, form, call, enabled):
        given = referee.mapped(referee.in_torch, (call.arguments, call.options))
        theirs = (
            [] if referee.is_excused(name, *given) else dtypes_from(torch, form, given, enabled)
        )
        return not theirs or theirs == dtypes_from(lmmc, form, arguments_of(call, 0), enabled)

    most = None if pytestconfig.getoption("--exhaustive") else 2
    differing = {
        row.name
        for row in ROWS
        if "float32" in row.dtypes and row.name.rpartition(".")[2] not in COMPOSED_OTHERWISE
        for _, form in list(referee.forms_of(row.name))[:1]
        for call in list(row.calls(Maker(dtype, 0, False)))[:most]
        if not agree(row.name, form, call, True) and agree(row.name, form, call, False)
    }
    assert " ".join(sorted(differing)) == ""


@pytest.mark.cpu_only
def test_only_a_contraction_makes_einsum_narrow_and_a_power_can_invert():
    x, _ = matrices()
    with lmmc.autocast("cpu"):
        assert lmmc.einsum(x, [0, 1], x, [0, 1], [0, 1]).equal(x * x)
        assert lmmc.einsum(x, [..., 0], x, [..., 1]).dtype is float32
        assert lmmc.einsum(x, [0, 1], x, [1, 2]).dtype is bfloat16
        for power in lmmc.matrix_power, lmmc.linalg.matrix_power:
            lmmc.testing.assert_close(power(x @ x, -1), (x @ x).float().inverse())
