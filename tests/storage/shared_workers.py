"""What the child processes of the shared-memory tests run. A spawned child imports it by name."""

import lmmc


class Labelled(lmmc.Tensor):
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
