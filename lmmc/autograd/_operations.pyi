from collections.abc import Callable

from lmmc._tensor.tensor import Tensor

def change_detector(tensor: Tensor) -> Callable[[], bool]: ...
