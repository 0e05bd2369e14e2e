"""What the child processes of the shared-memory tests run. A spawned child imports it by name."""

import lmmc


class Labelled(lmmc.Tensor):
    pass


def fill_with_label(tensor, weights):
    assert tensor.requires_grad and weights.is_shared()
    tensor.detach().copy_(weights.dequantize()[0, :2] * tensor.label)


class Unrelated(lmmc.Tensor):
    """Memory is never shared through this class, which also hides its subclasses."""

    def __init_subclass__(cls):
        pass


class Hidden(Unrelated):
    pass


def add_shifted(later, earlier, private):
    assert later.is_shared() and not private.is_shared()
    later += earlier
    private.zero_()


def serve(requests, replies):
    tensor = requests.get()
    tensor.neg_()
    mine = lmmc.ones(2, dtype=lmmc.bfloat16).share_memory_()
    replies.put((type(tensor), tensor.label, tensor.stride(), mine))
    requests.get()
    assert mine.tolist() == [5, 5]
