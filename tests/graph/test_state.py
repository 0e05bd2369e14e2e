"""What outlives a call of a compiled function: its runs must leave it as eager calls would."""

from types import SimpleNamespace

import pytest
from comparing import assert_same_bits, check_compiled

import lmmc

pytestmark = pytest.mark.usefixtures("no_leaks")


@pytest.mark.parametrize(
    "keep",
    [
        lambda state, x: setattr(state, "total", state.total + x),
        lambda state, x: setattr(state, "total", (state.total + x)[1:].detach()),
        lambda state, x: setattr(state, "previous", x),
        lambda state, x: vars(state).setdefault("momentum", lmmc.zeros(2)).add_(x).sum(),
        lambda state, x: state.total.set_(x * 2).sum(),
        lambda state, x: lmmc.exp(x, out=state.unset).sum(),
    ],
)
def test_state_that_no_run_would_update_is_updated_eagerly(keep):
    def three_calls(function):
        state = SimpleNamespace(total=lmmc.zeros(2), unset=lmmc.empty(0))
        return [function(state, lmmc.ones(2) * n) for n in (1, 2, 3)], vars(state)

    assert_same_bits(three_calls(lmmc.compile(keep)), three_calls(keep))


def test_garbage_keeps_no_tensor():
    @lmmc.compile
    def double(x):
        cycle = [x * 2, lmmc.ones(1)]
        cycle.append(cycle)
        return cycle[0]

    assert double(x := lmmc.ones(1)).tolist() == [2]
    assert double.graph(x) is double.graph(x)


def test_a_constant_that_is_kept_is_captured_from_then_on():
    state = {}

    @lmmc.compile
    def scale(x):
        if not state:
            state["count"] = lmmc.zeros(())
        return x * state["count"].add_(1)

    x = lmmc.ones(1)
    assert [scale(x).item() for _ in range(3)] == [1, 2, 3]
    state["count"].fill_(10)
    assert scale(x).item() == 11 and scale.graph(x) is scale.graph(x)


def test_each_call_rearranges_a_capture():
    front, back = lmmc.tensor([[1.0, 2], [3, 4]]), lmmc.zeros(2, 2)

    @lmmc.compile
    def swap():
        former = front.detach()
        front.set_(back)
        back.set_(former).t_()
        return back[0] * 1

    assert [swap().tolist() for _ in range(3)] == [[1, 3], [0, 0], [1, 2]]
    private = lmmc.compile(lambda: front.detach().t_() * 1)
    assert private.graph() is private.graph()


def test_a_capture_is_followed_through_detach():
    weight = lmmc.ones(1)
    scale = lmmc.compile(lambda x: x * weight.detach())
    assert scale(lmmc.ones(1)).item() == 1
    weight.data = lmmc.full((1,), 3.0)
    assert scale(lmmc.ones(1)).item() == 3


def test_a_constant_may_be_written_through_numpy():
    def accumulate(x):
        factors = lmmc.zeros(2, 3)
        array = factors.numpy()
        for turn in range(4):
            array[turn % 2] += turn
            x = x + factors[1, ::-1] + factors[0]
        return x

    check_compiled(accumulate, lambda: [lmmc.ones(3)])


def test_the_places_of_a_constant_mask_are_a_constant():
    @lmmc.compile
    def shifted(x):
        places = (lmmc.arange(4) % 2).nonzero()
        return places.max().item(), places.add_(x)

    for _ in range(2):
        assert_same_bits(shifted(lmmc.tensor(1)), (3, lmmc.tensor([[2], [4]])))


def test_an_interrupted_trace_leaves_nothing_behind():
    failures = [KeyboardInterrupt]

    @lmmc.compile
    def double(x):
        y = x * 2
        if failures:
            raise failures.pop()
        return y

    with pytest.raises(KeyboardInterrupt):
        double(lmmc.ones(1))
    assert not lmmc.rand(1).is_symbolic and double(lmmc.ones(1)).tolist() == [2]
