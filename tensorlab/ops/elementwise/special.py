"""The error and gamma functions, which `series` computes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tensorlab.core.results import Out
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops.defining import operation
from tensorlab.ops.elementwise import series, transcendental


@operation(input=lambda grad, input: grad * 2 / math.sqrt(math.pi) * np.exp(-(input**2)))
def erf(input: Tensor, *, out: Out = None) -> Tensor:
    """The error function of each element. Gives a copy.

    >>> torch.erf(torch.tensor([0.0, 1.0]))
    tensor([0.0000, 0.8427])
    """
    return transcendental(series.erf, input, out=out)


@operation(input=lambda grad, input: grad * -2 / math.sqrt(math.pi) * np.exp(-(input**2)))
def erfc(input: Tensor, *, out: Out = None) -> Tensor:
    """1 - erf(x), without losing the digits of a tiny result. Gives a copy.

    >>> torch.erfc(torch.tensor([0.0, 1.0]))
    tensor([1.0000, 0.1573])
    """
    return transcendental(series.erfc, input, out=out)


@operation(
    input=lambda grad, input: grad * math.sqrt(math.pi) / 2 * np.exp(series.erfinv(input) ** 2)
)
def erfinv(input: Tensor, *, out: Out = None) -> Tensor:
    """The inverse of the error function, for elements from -1 to 1. Gives a copy.

    >>> torch.erfinv(torch.tensor([0.0, 0.5]))
    tensor([0.0000, 0.4769])
    """
    return transcendental(series.erfinv, input, out=out)


@operation(input=lambda grad, input: grad * series.digamma(input))
def lgamma(input: Tensor, *, out: Out = None) -> Tensor:
    """The logarithm of the size of the gamma function. Gives a copy.

    >>> torch.lgamma(torch.tensor([1.0, 4.0]))
    tensor([0.0000, 1.7918])
    """
    return transcendental(series.lgamma, input, out=out)


@operation(input=lambda grad, input: grad * series.trigamma(input))
def digamma(input: Tensor, *, out: Out = None) -> Tensor:
    """The derivative of `lgamma` at each element. Gives a copy.

    >>> torch.digamma(torch.tensor([1.0, 2.0]))
    tensor([-0.5772,  0.4228])
    """
    return transcendental(series.digamma, input, out=out)


@operation(input=lambda grad, input, p: grad * sum(series.digamma(input - j / 2) for j in range(p)))
def mvlgamma(input: Tensor, p: int, *, out: Out = None) -> Tensor:
    """The logarithm of the gamma function in `p` dimensions. Gives a copy.

    >>> torch.mvlgamma(torch.tensor([1.0, 2.0]), 2)
    tensor([1.1447, 0.4516])
    """
    if p < 1 or input.dtype.name == "bool":
        raise RuntimeError(
            say(
                "mvlgamma needs p >= 1 and numbers, but got p={p} and {dtype}.",
                p=p,
                dtype=input.dtype,
            )
        )

    def formula(x: Any) -> Any:
        constant = p * (p - 1) * math.log(math.pi) / 4
        return constant + sum(series.lgamma(x - j / 2) for j in range(p))

    return transcendental(formula, input.contiguous(), out=out)
