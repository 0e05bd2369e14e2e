"""Module and the layers. `lmmc.nn` has them all under the same names."""

from typing import TYPE_CHECKING

from lmmc.nn.modules.activation import *  # noqa: F403
from lmmc.nn.modules.adaptive import *  # noqa: F403
from lmmc.nn.modules.batchnorm import *  # noqa: F403
from lmmc.nn.modules.channelshuffle import *  # noqa: F403
from lmmc.nn.modules.container import *  # noqa: F403
from lmmc.nn.modules.conv import *  # noqa: F403
from lmmc.nn.modules.distance import *  # noqa: F403
from lmmc.nn.modules.dropout import *  # noqa: F403
from lmmc.nn.modules.flatten import *  # noqa: F403
from lmmc.nn.modules.fold import *  # noqa: F403
from lmmc.nn.modules.instancenorm import *  # noqa: F403
from lmmc.nn.modules.linear import *  # noqa: F403
from lmmc.nn.modules.loss import *  # noqa: F403
from lmmc.nn.modules.module import Module as Module
from lmmc.nn.modules.normalization import *  # noqa: F403
from lmmc.nn.modules.padding import *  # noqa: F403
from lmmc.nn.modules.pixelshuffle import *  # noqa: F403
from lmmc.nn.modules.pooling import *  # noqa: F403
from lmmc.nn.modules.rnn import *  # noqa: F403
from lmmc.nn.modules.sparse import *  # noqa: F403
from lmmc.nn.modules.transformer import *  # noqa: F403
from lmmc.nn.modules.upsampling import *  # noqa: F403

if not TYPE_CHECKING:
    __all__ = sorted(
        name
        for name, value in globals().items()
        if isinstance(value, type) and issubclass(value, Module)
        if name not in ("Layer", "LazyModuleMixin", "NonDynamicallyQuantizableLinear")
    )
    __dir__ = __all__.copy
