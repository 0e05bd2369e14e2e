"""Random ops. Given the random bits, all but `normal` are constant, or flat between steps."""

from lmmc.autograd._rules._operands import zero
from lmmc.autograd._rules.table import constant, gradient, no_gradient

constant("rand", "randn", "randint", "randperm", "rand_like", "randn_like", "randint_like")
constant("multinomial")

for name in ("uniform", "normal", "log_normal", "exponential", "geometric", "cauchy", "random"):
    gradient(f"{name}_", input=zero)
gradient("bernoulli_", input=zero, p=zero)
gradient("bernoulli", input=zero, p=zero)
gradient("poisson", input=zero)

no_gradient(
    "normal", reason="it keeps no record of its noise; write mean + std * randn_like(std) instead"
)
