"""The functions of neural networks. There are no modules: this is a tensor toolkit."""

from lmmc.nn import functional as functional
