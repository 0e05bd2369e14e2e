"""Devices, and tensors on "meta", which have shapes but no memory."""

import copy
import io
import pickle

import numpy as np
import pytest

import lmmc
from lmmc import capi
from lmmc.nn import functional as F

from samples import refused

pytestmark = pytest.mark.usefixtures("no_leaks")
META = lmmc.device("meta")


def meta(*shape, **options):
    return lmmc.empty(shape, device="meta", **options)


def test_devices_compare_by_type_and_index(torch):
    spellings = [("cpu",), ("cpu", 0), ("cpu:0",), ("meta",), ("meta", 0)]
    for a in spellings:
        ours, theirs = lmmc.device(*a), torch.device(*a)
        assert (ours.type, ours.index, repr(ours)) == (theirs.type, theirs.index, repr(theirs))
        for b in spellings:
            assert (ours == lmmc.device(*b)) == (theirs == torch.device(*b))


def test_a_device_is_a_value():
    assert lmmc.ones(1, device="cpu:0").device == lmmc.device("cpu") != META
    assert len({META, lmmc.device(META), pickle.loads(pickle.dumps(META))}) == 1
    assert lmmc.device("cpu", np.int64(0)) == lmmc.device("cpu:0")


@pytest.mark.parametrize("arguments", [("mps",), ("xpu", 0), ("cpu", 1), ("meta:x",), ("",)])
def test_other_devices_are_refused(arguments):
    with refused(NotImplementedError, "device"):
        lmmc.device(*arguments)


def test_a_model_too_large_for_memory_runs_forward_and_backward():
    batch, length, width, words = 64, 8192, 16384, 250_000
    table, weight = meta(words, width, requires_grad=True), meta(width, width, requires_grad=True)
    tokens = meta(batch, length, dtype=lmmc.int64)
    x = F.layer_norm(F.embedding(tokens, table), (width,))
    heads = F.linear(x, weight).view(batch, length, 128, -1).transpose(1, 2)
    x = F.scaled_dot_product_attention(heads, heads, heads, is_causal=True)
    logits = F.dropout(F.gelu(x.transpose(1, 2).flatten(2))) @ table.T
    assert logits.shape == (batch, length, words)
    F.cross_entropy(logits.flatten(0, 1), tokens.flatten()).backward()
    assert (table.grad.shape, table.grad.device) == (table.shape, META)
    assert (weight.grad.shape, weight.grad.device) == (weight.shape, META)


def test_delegated_ops_take_any_size():
    A = meta(1000, 300_000, 200_000)
    U, S, Vh = lmmc.linalg.svd(A, full_matrices=False)
    assert (U.shape, S.shape, Vh.shape) == (A.shape, (1000, 200_000), (1000, 200_000, 200_000))
    assert U.mT.is_contiguous()  # as on the CPU
    assert lmmc.fft.rfft(A).shape == (1000, 300_000, 100_001)
    assert lmmc.randn_like(A).shape == A.shape
    assert lmmc.linalg.inv(Vh, out=(out := meta(0))) is out and out.shape == Vh.shape
    with refused(ValueError, r"square matrices, not shape \(1000, 300000, 200000\)"):
        lmmc.linalg.inv(A)


def test_views_have_the_strides_and_the_base_that_they_have_on_the_cpu():
    def views(x):
        return x[1:, ::-2], x[2, 3], x.T.unsqueeze(0), x.diagonal(), x.unfold(1, 2, 2), x.T + 1

    base = meta(4, 6)
    for ours, expected in zip(views(base), views(lmmc.empty(4, 6)), strict=True):
        assert (ours.stride(), ours.storage_offset()) == (
            expected.stride(),
            expected.storage_offset(),
        )
        assert ours.device == META and (ours.base is base) == (expected.base is not None)
    with refused(IndexError, "out of bounds"):
        base[4, 0]


def test_writes_need_no_values():
    x, token = meta(4, 6), meta(6, requires_grad=True)
    x[0, 0] = 1
    x[x > 0] = 2
    x[[0, 2]] += 1
    x[x[:, 0] > 0] = token
    x.sum().backward()
    assert token.grad.shape == (6,)
    assert meta(2).resize_(10**12).untyped_storage().nbytes() == 4 * 10**12
    with refused(IndexError, "does not match"):
        x[meta(5, dtype=lmmc.bool)] = 0


READS = [
    lambda x: x[0, 0].item(),
    lambda x: x.item(0, 0),
    lambda x: bool(x.any()),
    lambda x: float(x.sum()),
    lambda x: x.tolist(),
    lambda x: list(x.flat),
    lambda x: x.cpu(),
    lambda x: x.numpy(),
    np.asarray,
    np.from_dlpack,
    memoryview,
    pickle.dumps,
    lmmc.tensor([[1.0]]).expand(2, 3).clone().copy_,
    lambda x: lmmc.tensor([x[0], x[1]], device="cpu"),
    lambda x: lmmc.save({"x": x}, io.BytesIO()),
    lambda x: x.share_memory_(),
    lambda x: x.storage()[0],
    lambda x: x[x > 0],
    lambda x: x.nonzero(),
    lambda x: x.equal(x.clone()),
    lambda x: x.apply_(abs),
]


@pytest.mark.parametrize("read", READS)
def test_reading_raises(read):
    with pytest.raises(Exception, match="on meta has none"):
        read(meta(2, 3))


def test_the_status_code_functions_refuse_to_read():
    assert capi.tensor_get(meta(2), (0,))[0] == capi.Status.NOT_IMPLEMENTED


MIXTURES = [
    lambda a, b: a + b,
    lambda a, b: a.clone().add_(b),
    lambda a, b: a @ b,
    lambda a, b: lmmc.cat((a, b)),
    lambda a, b: lmmc.neg(a, out=b),
    lambda a, b: lmmc.linalg.solve(a, b),
    lambda a, b: lmmc.linalg.inv(a, out=b),
    lambda a, b: F.linear(a, b),
    lambda a, b: a.set_(b),
]


@pytest.mark.parametrize("mixture", MIXTURES)
def test_mixing_devices_is_an_error_that_names_both(mixture):
    for a, b in (meta(2, 2), lmmc.eye(2)), (lmmc.eye(2), meta(2, 2)):
        with refused(ValueError, "on (meta and cpu|cpu and meta)"):
            mixture(a, b)


def test_one_element_and_indices_may_stay_on_the_host():
    x = meta(4, 6)
    assert (x * lmmc.tensor(2.0)).is_meta and x[lmmc.tensor([1, 2])].shape == (2, 6)
    assert x[lmmc.tensor([True, False, True, True])].shape == (3, 6)
    assert x.copy_(lmmc.ones(6)) is x


def test_a_gradient_must_be_on_its_tensors_device():
    x = meta(2, requires_grad=True)
    with refused(ValueError, "meta and cpu|cpu and meta"):
        x.grad = lmmc.ones(2)
    with refused(ValueError, "meta and cpu|cpu and meta"):
        (x * 2).backward(lmmc.ones(2))


def test_it_prints_as_in_pytorch():
    assert repr(meta(2, 3)) == "tensor(..., device='meta', size=(2, 3))"
    assert f"{meta(dtype=lmmc.int64)}" == "tensor(..., device='meta', size=(), dtype=lmmc.int64)"


def test_it_has_no_address_and_takes_no_memory():
    x = meta(10**9)
    assert x.data_ptr() == 0 and x.nbytes == 4 * 10**9 and x.__sizeof__() < 1000
    assert x.is_meta and not x.is_cpu and not x.is_shared()


def test_a_deep_copy_keeps_views_tied_and_others_apart():
    x, y = meta(4, 6), meta(4, 6)
    twin, row, other = copy.deepcopy([x, x[1], y])
    assert row.is_set_to(twin[1]) and not other.is_set_to(twin) and twin.is_meta


def test_random_draws_leave_the_generator_alone():
    before = lmmc.get_rng_state()
    lmmc.rand(5, device="meta").normal_().bernoulli()
    assert lmmc.get_rng_state().equal(before)


def test_a_compiled_function_takes_either_device():
    function = lmmc.compile(lambda x: (x * 2).sum(0))
    assert function(lmmc.ones(3, 2)).tolist() == [6, 6]
    assert function(meta(3, 2)).device == META
    assert function(lmmc.ones(3, 2)).tolist() == [6, 6]


@pytest.mark.parametrize(
    "op",
    [
        lambda m, c: m[0].cross(c[0]),
        lmmc.block_diag,
        lmmc.slice_scatter,
        lambda m, c: m.diagonal_scatter(c[0]),
        lambda m, c: m.masked_scatter(c > 0, m),
    ],
)
def test_composites_refuse_mixed_devices(op):
    with pytest.raises(ValueError, match="on one device"):
        op(meta(3, 3), lmmc.ones(3, 3))


def test_a_gradient_stays_on_its_device():
    x = lmmc.ones(3, requires_grad=True)
    with x.register_hook(lambda gradient: gradient.to(META)):
        with pytest.raises(ValueError, match="cpu and meta"):
            x.sum().backward()
    m = meta(3, 3, requires_grad=True)
    (slope,) = lmmc.autograd.grad(lmmc.cdist(m, m).sum(), m, lmmc.tensor(1.0), create_graph=True)
    assert lmmc.autograd.grad(slope.sum(), m)[0].device == META


def test_any_length_can_be_ranked():
    assert meta(10**5, 10**5).median().shape == ()
