"""Limited-memory BFGS: Algorithms 7.4 and 7.5 of Nocedal and Wright's Numerical Optimization."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lmmc import _ops
from lmmc._arguments import as_count, as_float, check_callable, check_choice
from lmmc._errors import invalid
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops.grad_modes import enable_grad, no_grad
from lmmc._tensor.tensor import Tensor
from lmmc.optim._elementwise import as_reals
from lmmc.optim._line_search import Point, strong_wolfe
from lmmc.optim.optimizer import Group, Optimizer, ParamsT, State

__all__ = ["LBFGS"]
__dir__ = __all__.copy

LEAST_CURVATURE = 1e-10  # a step that shows less is not remembered
LEAST_TRIALS = 2  # of a line search, however few evaluations are left


def _remember(state: State, grad: Tensor, history_size: int) -> None:
    """Adds the last step, and the change in the gradient that it caused, to the history."""
    change, move = grad - state["prev_flat_grad"], state["d"] * state["t"]
    if (curvature := change.dot(move)) > LEAST_CURVATURE:
        for name, item in ("old_dirs", change), ("old_stps", move), ("ro", 1 / curvature):
            state[name] = [*state[name], item][-history_size:]
        state["H_diag"] = curvature / change.dot(change)


def _direction(state: State, grad: Tensor) -> Tensor:
    """The negated gradient, times the inverse Hessian that the history implies."""
    history = list(zip(state["old_dirs"], state["old_stps"], state["ro"], strict=True))
    direction, weights = -grad, []
    for change, move, rho in reversed(history):
        weights.append(move.dot(direction) * rho)
        direction.addcmul_(change, weights[-1], value=-1)
    direction *= state["H_diag"]
    for change, move, rho in history:
        direction.addcmul_(move, weights.pop() - change.dot(direction) * rho)
    return direction


def _largest(vector: Tensor) -> float:
    return float(vector.abs().max())


class LBFGS(Optimizer):
    """A quasi-Newton method. Each `step(closure)` runs up to `max_iter` iterations."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        as_float("LBFGS", "lr", lr, 0)
        max_iter = as_count("LBFGS", "max_iter", max_iter)
        if line_search_fn is not None:
            check_choice("LBFGS", "line_search_fn", line_search_fn, ["strong_wolfe"])
        defaults = dict(
            lr=lr,
            max_iter=max_iter,
            max_eval=as_count(
                "LBFGS", "max_eval", max_iter * 5 // 4 if max_eval is None else max_eval
            ),
            tolerance_grad=as_float("LBFGS", "tolerance_grad", tolerance_grad),
            tolerance_change=as_float("LBFGS", "tolerance_change", tolerance_change),
            history_size=as_count("LBFGS", "history_size", history_size, 1),
            line_search_fn=line_search_fn,
        )
        super().__init__(params, defaults)

    def add_param_group(self, param_group: Group) -> None:
        """There can be only one."""
        if self.param_groups:
            raise invalid("LBFGS: it takes only one parameter group")
        super().add_param_group(param_group)

    def _adopt_tensor(self, param: Tensor, value: Tensor, name: object) -> Tensor:
        dtype = _ops.promote_types(working(as_reals(param).dtype), value.dtype)
        return value.to(param.device, dtype, copy=True)

    def _flat_grad(self) -> Tensor:
        grads = [_ops.zeros_like(p) if p.grad is None else p.grad for p in self._parameters()]
        return in_working_precision(_ops.cat([as_reals(grad).reshape(-1) for grad in grads]))

    def _move(self, origins: list[Tensor], direction: Tensor, t: float) -> None:
        parts = direction.split([origin.numel() for origin in origins])
        for param, origin, part in zip(self._parameters(), origins, parts, strict=True):
            _ops.add(origin, part.view(origin.shape), alpha=t, out=as_reals(param))

    @no_grad()
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """`closure` clears and computes the gradients, and gives the loss. This gives its first."""
        check_callable("LBFGS.step", closure=closure)
        assert closure is not None
        (group,) = self.param_groups
        state = self.state[group["params"][0]]
        budget = state.setdefault("func_evals", 0) + group["max_eval"]
        state.setdefault("n_iter", 0)

        def evaluate() -> tuple[Any, Tensor]:
            state["func_evals"] += 1
            with enable_grad():
                loss = closure()
            return loss, self._flat_grad()

        first_loss, grad = evaluate()
        loss = float(first_loss)
        for left in reversed(range(group["max_iter"])):
            if not grad.numel() or _largest(grad) <= group["tolerance_grad"]:
                break
            direction, t = self._plan(state, grad, loss)
            start = Point(0, loss, float(grad.dot(direction)), grad)
            if start.slope > -group["tolerance_change"]:
                break
            if group["line_search_fn"]:
                trials = max(budget - state["func_evals"], LEAST_TRIALS)
                t, loss, _, grad = self._search(evaluate, start, direction, t, trials)
                state["t"] = t
            else:
                self._move([as_reals(param) for param in group["params"]], direction, t)
                if left:  # or else the next step's first evaluation serves
                    loss, grad = evaluate()
                    loss = float(loss)
            if (
                state["func_evals"] >= budget
                or t * _largest(direction) <= group["tolerance_change"]
                or abs(loss - start.loss) < group["tolerance_change"]
            ):
                break
        return first_loss

    def _plan(self, state: State, grad: Tensor, loss: float) -> tuple[Tensor, float]:
        """The next direction, and the distance to try."""
        (group,) = self.param_groups
        t = float(group["lr"])
        if state["n_iter"]:
            _remember(state, grad, group["history_size"])
        else:  # nothing is known yet of the problem's scale
            state.update(old_dirs=[], old_stps=[], ro=[], H_diag=1)
            t /= max(1, float(grad.abs().sum()))
        state.update(d=_direction(state, grad), t=t, prev_flat_grad=grad, prev_loss=loss)
        state["n_iter"] += 1
        return state["d"], t

    def _search(
        self,
        evaluate: Callable[[], tuple[Any, Tensor]],
        start: Point,
        direction: Tensor,
        t: float,
        trials: int,
    ) -> Point:
        """Leaves the parameters at the point that it gives."""
        origins = [as_reals(param).clone() for param in self._parameters()]

        def at(t: float) -> Point:
            self._move(origins, direction, t)
            loss, grad = evaluate()
            return Point(t, float(loss), float(grad.dot(direction)), grad)

        resolution = self.param_groups[0]["tolerance_change"] / _largest(direction)
        point = strong_wolfe(at, start, t, resolution, trials)
        self._move(origins, direction, point.t)
        return point
