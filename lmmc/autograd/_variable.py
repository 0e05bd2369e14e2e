"""`Variable`, from the time when a tensor had to be wrapped to have a gradient."""

from lmmc._errors import wrong_type
from lmmc._tensor.tensor import Tensor


class VariableType(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor)

    def __call__(cls, data: Tensor, requires_grad: bool = False) -> Tensor:
        if not isinstance(data, Tensor):
            raise wrong_type("Variable", "a Tensor", data)
        return data.detach().requires_grad_(requires_grad)


class Variable(metaclass=VariableType):
    """`Variable(data, requires_grad)` gives a new leaf over the data. Every tensor is one."""

    __module__ = "lmmc.autograd"
