"""What `lmmc.quantize` does to a module."""

import lmmc
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.linear import Linear, NonDynamicallyQuantizableLinear
from lmmc.nn.modules.module import Module
from lmmc.nn.modules.module._state import holders
from lmmc.nn.modules.sparse import Embedding


def takes_quantized(module: Module, name: str) -> bool:
    if name != "weight" or isinstance(module, NonDynamicallyQuantizableLinear):
        return False
    return isinstance(module, Linear) or (isinstance(module, Embedding) and module.max_norm is None)


def quantize_weights(model: Module, format: str, group_size: int) -> None:
    """A weight is swapped only if all who hold it can take that. A refusal changes nothing."""
    swaps = [
        (lmmc.quantize(weight.detach(), format, group_size), places)
        for weight, places in holders(model).items()
        if isinstance(weight, Tensor) and all(takes_quantized(*place) for place in places)
    ]
    if not swaps:
        raise invalid(f"quantize: {model._get_name()} has no Linear or Embedding weight to swap")
    for weights, places in swaps:
        for module, name in places:
            module._hold_quantized(name, weights)
