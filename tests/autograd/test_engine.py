"""Tensor's members for gradients, and the life of a graph."""

import copy
import gc
import pickle
import threading
import weakref

import numpy as np
import pytest

import lmmc
from lmmc.autograd import grad

pytestmark = [pytest.mark.usefixtures("no_leaks"), pytest.mark.any_device]


def leaf():
    return lmmc.tensor([1.0, 2.0], requires_grad=True)


def test_gradients_accumulate_in_memory_of_their_own():
    x, y, seed = leaf(), leaf(), lmmc.ones(2)
    for _ in range(2):
        (x + y).backward(seed)
    assert x.grad.tolist() == y.grad.tolist() == [2, 2] and seed.tolist() == [1, 1]
    x.grad = lmmc.ones(2)
    (x.double() * 3).sum().backward(inputs=[x])
    assert x.grad.tolist() == [4, 4] and x.grad.dtype is lmmc.float32


@pytest.mark.cpu_only
def test_what_a_tensor_says_of_its_history():
    x = leaf()
    y = x * 2
    assert (x.is_leaf, x.grad_fn, y.is_leaf, y.output_nr) == (True, None, False, 0)
    assert y.grad_fn.next_functions[0][0].name() == "AccumulateGrad"
    assert repr(x) == "tensor([1., 2.], requires_grad=True)"
    assert repr(y) == "tensor([2., 4.], grad_fn=<MulBackward>)"
    assert lmmc.linalg.qr(x.diag()).R.output_nr == 1
    for constant in (y.detach(), y.data, y > 0, y.long(), y.view(lmmc.int32)):
        assert not constant.requires_grad and constant.is_leaf
    with pytest.warns(UserWarning, match="retain_grad"):
        assert y.grad is None
    assert not y.detach_().requires_grad and not x.requires_grad_(False).requires_grad


def test_each_factory_can_make_a_leaf():
    x, flag = leaf(), {"requires_grad": True}
    made = [lmmc.zeros(2, **flag), lmmc.full((2,), 1.0, **flag), lmmc.arange(2.0, **flag)]
    made += [lmmc.ones_like(x, **flag), x.new_empty(2, **flag), x.new_tensor([1], **flag)]
    made += [lmmc.eye(2, **flag), lmmc.asarray(np.ones(2), **flag)]
    assert all(tensor.requires_grad and tensor.is_leaf for tensor in made)


def test_hooks_see_and_replace_gradients():
    x, seen = leaf(), []
    y = x * 2
    y.retain_grad()
    handle = y.register_hook(lambda gradient: gradient * 10)
    x.register_post_accumulate_grad_hook(lambda tensor: seen.append(tensor.grad.tolist()))
    y.sum().backward(retain_graph=True)
    handle.remove()
    y.sum().backward()
    assert seen == [[20, 20], [22, 22]] and y.grad.tolist() == [11, 11] and y.retains_grad


def test_a_retained_gradient_follows_a_write():
    y = leaf() * 1
    y.retain_grad()
    y.mul_(5).sum().backward()
    assert y.grad.tolist() == [1, 1]


def test_grad_goes_only_where_it_is_asked():
    x, other = leaf(), leaf()
    total = (x + other.igamma(x.detach())).sum()
    assert grad(total, x)[0].tolist() == [1, 1] and x.grad is None
    assert grad(x.sum(), [x, other], allow_unused=True)[1] is None
    assert grad(x.sum(), other, materialize_grads=True)[0].tolist() == [0, 0]
    with pytest.raises(NotImplementedError, match="igamma has no gradient"):
        total.backward()


def with_hook(tensor, hook):
    tensor.register_hook(hook)
    return tensor


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda x: x.backward(), "real scalar"),
        (lambda x: x.cfloat().sum().backward(), "real scalar"),
        (lambda x: x.backward(lmmc.ones(3)), "does not fit"),
        (lambda x: x.detach().sum().backward(), "does not require grad"),
        (lambda x: x.sum().backward(inputs=[]), "empty"),
        (lambda x: grad(x.sum(), leaf()), "not used"),
        (lambda x: grad(x.sum(), 3), "Tensor"),
        (lambda x: (x * 2).requires_grad_(False), "only a leaf"),
        (lambda x: x.long().requires_grad_(), "floating-point"),
        (lambda x: setattr(x, "grad", lmmc.ones(3)), "cannot be the gradient"),
        (lambda x: setattr(x, "data", x.long()), "cannot become"),
        (lambda x: x.detach().retain_grad(), "does not require grad"),
        (lambda x: (x * 2).register_post_accumulate_grad_hook(print), "no leaf"),
        (lambda x: with_hook(x, lambda gradient: gradient[0]).sum().backward(), "a hook gave"),
        (lambda x: copy.deepcopy(x * 2), "leaf"),
        (lambda x: lmmc.add(x, x, alpha=x[0]), "grad"),
        (lambda x: x.addr(x, x, beta=x[0]), "grad"),
        (lambda x: x.numpy(), "detach"),
        (lmmc.no_grad(lambda x: x.numpy()), "detach"),
        (np.asarray, "detach"),
        (np.from_dlpack, "detach|OpenCL"),
        (memoryview, "detach"),
    ],
)
def test_mistakes_are_refused(mistake, message):
    with pytest.raises(lmmc.Error, match=message):
        mistake(leaf())
    assert lmmc.is_grad_enabled()


def test_a_write_to_a_saved_tensor_is_caught():
    x = leaf()
    result, product = x.exp(), x * x
    result[:1].zero_()
    x.data.add_(1)
    for output in (result, product):
        with pytest.raises(lmmc.Error, match="modified by an in-place"):
            output.sum().backward()


def test_a_saved_tensor_outlives_a_change_of_shape():
    x, factor = leaf(), lmmc.tensor([3.0, 4.0])
    y = (x * factor).sum()
    lmmc.capi.tensor_destroy(factor.resize_(100))
    assert grad(y, x)[0].tolist() == [3, 4]


@pytest.mark.cpu_only
def test_backward_frees_what_was_saved():
    x = lmmc.ones(100_000, requires_grad=True)
    before = lmmc.memory_stats()["live_bytes"]
    y = x.exp().sin().sum()
    grad(y, x)
    assert lmmc.memory_stats()["live_bytes"] - before < 1000
    with pytest.raises(lmmc.Error, match="freed by an earlier backward"):
        y.backward()


@pytest.mark.parametrize(
    ("step", "count"), [(lambda y: y + 1.0, 1_000_000), (lambda y: y[::-1], 200_000)]
)
@pytest.mark.cpu_only
def test_a_long_chain_is_differentiated_and_freed(step, count):
    y = x = leaf()
    for _ in range(count):
        y = step(y)
    y.sum().backward()
    del y
    assert x.grad.tolist() == [1, 1]


def test_cycles_are_collected():
    def make():
        x = leaf() + 0
        x.register_hook(lambda gradient: gradient * x)
        w = leaf()
        (w * w).sum().backward(create_graph=True)
        return weakref.ref(x), weakref.ref(w.grad)

    references = make()
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_a_hook_may_hold_what_was_computed_from_its_tensor():
    class Model:
        def __init__(self):
            self.weight = leaf()
            self.weight.register_hook(self.watch)
            self.output = (self.weight * 2)[:1]

        def watch(self, gradient):
            pass

    spares = [lmmc.ones(1) for _ in range(100)]  # these come back hidden from the collector
    del spares
    model = weakref.ref(Model())
    gc.collect()
    assert model() is None


def test_threads_accumulate_into_one_leaf():
    x = lmmc.ones(200_000, requires_grad=True)

    def work():
        for _ in range(20):
            (x * 2).sum().backward()

    threads = [threading.Thread(target=work) for _ in range(4)]
    with lmmc.no_grad():  # which is this thread's alone
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert (x.grad == 160).all()


def test_modes_nest():
    x = leaf()
    with lmmc.no_grad():
        assert not (x * 2).requires_grad and not x[0].requires_grad
        with lmmc.enable_grad():
            assert (x * 2).requires_grad
    with lmmc.inference_mode(), lmmc.enable_grad():
        made = x * 2
        assert lmmc.is_inference_mode_enabled() and not x[0].is_inference()
    assert made[0].is_inference() and not made.requires_grad and not (made * 2).is_inference()
    with lmmc.set_grad_enabled(False):
        assert not lmmc.is_grad_enabled()
    lmmc.set_grad_enabled(False)
    assert not lmmc.is_grad_enabled()
    lmmc.set_grad_enabled(True)


def test_modes_decorate_functions_and_generators():
    for mode in (lmmc.no_grad, lmmc.no_grad(), lmmc.inference_mode, lmmc.set_grad_enabled(False)):
        assert mode(lambda: lmmc.is_grad_enabled())() is False

    @lmmc.no_grad()
    def steps():
        try:
            yield (yield lmmc.is_grad_enabled())
        except KeyError:
            yield lmmc.is_grad_enabled()

    walk = steps()
    assert [next(walk), lmmc.is_grad_enabled(), walk.send(3)] == [False, True, 3]
    assert walk.throw(KeyError()) is False


@pytest.mark.cpu_only
def test_a_leaf_stays_one_when_its_memory_moves():
    x = leaf()
    x.data = lmmc.ones(3, dtype=lmmc.float64)
    x.share_memory_()
    (x * x).sum().backward()
    assert x.grad.tolist() == [2, 2, 2] and x.is_shared()


def test_a_leaf_that_changes_dtype_keeps_its_gradient_and_refuses_older_graphs():
    x = leaf()
    total = (x + x).sum()
    total.backward()
    x.data = x.data.double()
    assert x.grad.tolist() == [2, 2] and x.grad.dtype is lmmc.float64
    with pytest.raises(lmmc.Error, match="changed its shape, dtype"):
        total.backward()


@pytest.mark.parametrize(
    "convert",
    [
        lmmc.tensor,
        lambda x: lmmc.tensor([x]),
        lambda x: lmmc.as_tensor([x]),
        lambda x: lmmc.asarray((x,)),
        lambda x: lmmc.Tensor([x]),
        lambda x: x.new_tensor([[x], [1.0]]),
        lambda x: lmmc.tensor(float(x)),
        lambda x: lmmc.tensor(complex(x)),
    ],
)
def test_taking_only_the_values_warns(convert):
    x = leaf()[0]
    with pytest.warns(UserWarning, match="requires grad"):
        assert not convert(x).requires_grad
    convert(x.detach())
    with lmmc.no_grad():
        convert(x)


@pytest.mark.parametrize("suffix", ["npy", "npz", "safetensors"])
def test_a_leaf_can_be_saved(suffix, tmp_path):
    path = tmp_path / f"weights.{suffix}"
    lmmc.save(leaf() if suffix == "npy" else {"w": leaf()}, path)
    loaded = lmmc.load(path)
    assert (loaded if suffix == "npy" else loaded["w"]).tolist() == [1, 2]


def test_gradients_that_are_handed_out_can_be_written():
    x, y = leaf(), leaf()
    first, second = grad((x + y).mean(), (x, y))
    first.view(-1)[0] = 9
    assert first.tolist() == [9, 0.5] and second.tolist() == [0.5, 0.5]
    (with_hook(x * 1, lambda gradient: gradient.mul_(4)) + y).mean().backward()
    assert x.grad.tolist() == [2, 2] and y.grad.tolist() == [0.5, 0.5]


def test_inputs_may_be_named():
    x, y = leaf(), leaf()
    assert grad((x * x).sum(), {"x": x}, only_inputs=True)["x"].tolist() == [2, 4]
    (x * y).sum().backward(inputs={"x": x})
    assert x.grad.tolist() == [1, 2] and y.grad is None


def test_a_new_tensor_over_a_leaf_keeps_its_gradient():
    x = leaf()
    assert grad(x.new(x).sum(), x)[0].tolist() == [1, 1]


class Parameter(lmmc.Tensor):
    pass


class Unspreading(lmmc.Tensor):
    __torch_function__ = None


@pytest.mark.parametrize("kind", [Parameter, Unspreading])
def test_copies_of_a_leaf_are_leaves(kind, tmp_path):
    x = lmmc.ones(2).as_subclass(kind).requires_grad_()
    (x * 2).sum().backward()
    for twin in (copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        assert type(twin) is kind and twin.requires_grad and twin.is_leaf
    assert copy.deepcopy(x).grad.tolist() == [2, 2]
    lmmc.save(x, tmp_path / "x.npy")
    assert lmmc.load(tmp_path / "x.npy").tolist() == x.numpy(force=True).tolist() == [1, 1]


@pytest.mark.parametrize("scaled", [lambda x: x * 2, lambda x: x / 2, lambda x: x * x])
def test_a_second_backward_through_a_product_is_refused(scaled):
    loss = scaled(leaf()).sum()
    loss.backward()
    with pytest.raises(lmmc.Error, match="second time"):
        loss.backward()


@pytest.mark.parametrize("op", [lmmc.exp, lmmc.hstack, lmmc.cat, lmmc.fft.ihfft, lmmc.diag])
def test_an_empty_leaf_is_not_resized_as_an_output(op):
    x = lmmc.ones(2, 2)
    argument = [x] if op in (lmmc.hstack, lmmc.cat) else x
    out = lmmc.empty(0, dtype=op(argument).dtype, requires_grad=True)
    with pytest.raises(lmmc.Error, match="requires grad"):
        op(argument, out=out)
    assert out.requires_grad and out.shape == (0,)
