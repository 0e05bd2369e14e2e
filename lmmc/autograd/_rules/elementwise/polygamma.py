"""The gradient of `polygamma`, which is the next of its orders."""

from lmmc import _ops
from lmmc._ops.elementwise.weighting import times
from lmmc.autograd._rules.table import gradient

gradient("polygamma", input=lambda grad, n, input: times(grad, _ops.polygamma(n + 1, input)))
