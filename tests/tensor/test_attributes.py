"""Any tensor takes attributes, as in PyTorch, and is freed whatever they hold."""

import gc
import weakref

import numpy as np
import pytest

import lmmc

pytestmark = pytest.mark.usefixtures("no_leaks")


class Subclass(lmmc.Tensor):
    __slots__ = ("slot",)

    def __setattr__(self, name, value):
        object.__setattr__(self, name, value)


MAKERS = {
    "result": lambda: lmmc.zeros(3) + 1,
    "view": lambda: lmmc.zeros(4)[1:],
    "constructed": lambda: lmmc.Tensor(3),
    "subclass": lambda: Subclass(3),
}
with_each_kind = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


@with_each_kind
def test_attributes_are_set_read_and_deleted(make):
    tensor = make()
    assert vars(tensor) == {}
    tensor.tag = 1
    assert tensor.tag == 1 and vars(tensor) == {"tag": 1} and "tag" in dir(tensor)
    assert not any(hasattr(other, "tag") for other in (tensor + 1, tensor[0], tensor.detach()))
    assert tensor.add_(1).t_().resize_(99).tag == 1
    tensor.__dict__ = {"name": "w"}
    del tensor.name
    assert vars(tensor) == {}
    with pytest.raises(AttributeError):
        tensor.shape = (1,)


def test_an_attribute_hides_a_method_even_in_a_hot_loop():
    tensors = [lmmc.zeros(2) for _ in range(300)]
    tensors[-1].dim = lambda: 7
    assert [tensor.dim() for tensor in tensors] == [1] * 299 + [7]


def test_a_new_tensor_inherits_nothing_from_a_dead_one():
    kept = [vars(lmmc.zeros(1)) for _ in range(100)]
    for attributes in kept:
        lmmc.zeros(1).tag = attributes["tag"] = 1
    assert not any(vars(tensor) for tensor in [lmmc.zeros(1) for _ in range(200)])


HOLDERS = {
    "itself": lambda tensor: tensor,
    "view": lambda tensor: [tensor[0]],
    "method": lambda tensor: tensor.add,
    "numpy": lambda tensor: tensor.numpy(),
    "asarray": np.asarray,
    "frombuffer": lambda tensor: np.frombuffer(tensor, np.uint8),
    "memoryview": memoryview,
    "capsule": lambda tensor: tensor.__dlpack__(),
    "from_dlpack": np.from_dlpack,
    "round trip": lambda tensor: lmmc.from_numpy(tensor[1:].numpy()),
    "storage": lambda tensor: tensor.untyped_storage(),
    "iterator": iter,
}


@with_each_kind
@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_a_tensor_that_holds_its_own_holder_is_freed(make, holder):
    tensor = make()
    tensor.holder = holder(tensor)
    reference = weakref.ref(tensor)
    del tensor
    gc.collect()
    assert reference() is None


@with_each_kind
@pytest.mark.parametrize("is_leaf", [True, False])
def test_a_function_gets_back_the_input_that_it_saved(make, is_leaf):
    seen = []

    class Scaling(lmmc.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x, None)
            return x * 2

        @staticmethod
        def backward(ctx, grad):
            seen.extend(ctx.saved_tensors)
            return grad * seen[0].scale

    leaf = make().requires_grad_()
    x = leaf if is_leaf else leaf + 1
    x.scale = 5
    Scaling.apply(x).sum().backward()
    assert seen[0] is x and seen[1] is None and leaf.grad.tolist() == [5] * 3


def test_a_saved_input_that_has_moved_keeps_its_former_values():
    class Square(lmmc.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, grad):
            (x,) = ctx.saved_tensors
            assert type(x) is Subclass
            return grad * x.power * x

    x = Subclass([3]).requires_grad_()
    x.power = 2
    y = Square.apply(x)
    x.data = lmmc.zeros(1)
    y.backward()
    assert x.grad.item() == 6
