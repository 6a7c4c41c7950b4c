"""The bends between layers. Without one, two products in a row are only one product."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable

import tensorlab as torch
from tensorlab import Tensor, sigmoid, tanh
from tensorlab.autograd.joint import one_node, overwrite
from tensorlab.core.dtypes import DType
from tensorlab.core.results import Out
from tensorlab.core.rules.promotion import working
from tensorlab.language import say
from tensorlab.nn.functional.checks import Flag, is_on
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into

__all__ = ["sigmoid", "tanh"]
Formula = Callable[[Tensor], Tensor]


def _bend(name: str, formula: Formula, input: Tensor, inplace: Flag = False) -> Tensor:
    if name != "Hardtanh":
        refusals.require_floating(name.lower(), input.dtype, NotImplementedError)
    node = f"{name}Backward{is_on(inplace) and name in ('LeakyRelu', 'Elu'):d}"

    @one_node(node, saves="input")
    def bend(input: Tensor) -> Tensor:
        if working(input.dtype) is not input.dtype:  # round once, and not after each step
            return formula(input.float()).to(input.dtype)
        return formula(input)

    return overwrite(input, bend(input.clone())) if inplace else bend(input)


@composite
def relu(input: Tensor, inplace: Flag = False) -> Tensor:
    """Replace negative elements with 0. Gives a copy, unless `inplace`.

    >>> torch.nn.functional.relu(torch.tensor([-2.0, 3.0]))
    tensor([0., 3.])
    """
    return input.relu_() if is_on(inplace) else input.relu()


@composite
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: Flag = False) -> Tensor:
    """Multiply negative elements by a small slope. Gives a copy, unless `inplace`.

    >>> torch.nn.functional.leaky_relu(torch.tensor([-2.0, 3.0]))
    tensor([-0.0200,  3.0000])
    """
    return _bend("LeakyRelu", lambda x: x.where(x > 0, x * negative_slope), input, inplace)


@composite
def elu(input: Tensor, alpha: float = 1.0, inplace: Flag = False) -> Tensor:
    """Let negative elements level off at `-alpha`. Gives a copy, unless `inplace`.

    >>> torch.nn.functional.elu(torch.tensor([-2.0, 3.0]))
    tensor([-0.8647,  3.0000])
    """
    return _bend("Elu", lambda x: x.where(x > 0, alpha * x.clamp(max=0).expm1()), input, inplace)


@composite
def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: Flag = False
) -> Tensor:
    """`clamp`, with no gradient at the bounds themselves. Gives a copy, unless `inplace`.

    >>> torch.nn.functional.hardtanh(torch.tensor([-2.0, 0.5]))
    tensor([-1.0000,  0.5000])
    """
    if min_val > max_val:
        raise ValueError("min_val cannot be greater than max_val")

    def formula(x: Tensor) -> Tensor:
        inside = (x > min_val) & (x < max_val)
        return x.where(inside, x.detach().clamp(min_val, max_val).to(x.dtype))

    return _bend("Hardtanh", formula, input, inplace)


def relu6(input: Tensor, inplace: Flag = False) -> Tensor:
    """`relu` that stops at 6. Gives a copy, unless `inplace`.

    >>> torch.nn.functional.relu6(torch.tensor([-2.0, 9.0]))
    tensor([0., 6.])
    """
    return hardtanh(input, 0.0, 6.0, inplace)


@composite
def silu(input: Tensor, inplace: Flag = False) -> Tensor:
    """`x * sigmoid(x)`. Gives a copy, unless `inplace`.

    >>> torch.nn.functional.silu(torch.tensor([-2.0, 3.0]))
    tensor([-0.2384,  2.8577])
    """
    return _bend("Silu", lambda x: x * x.sigmoid(), input, inplace)


@composite
def gelu(input: Tensor, approximate: str = "none", *, out: Out = None) -> Tensor:
    """Each element times the share of the bell curve that lies below it. Gives a copy.

    >>> torch.nn.functional.gelu(torch.tensor([-2.0, 3.0]))
    tensor([-0.0455,  2.9960])
    """
    if approximate not in ("none", "tanh"):
        raise RuntimeError("approximate argument must be either none or tanh.")

    def formula(x: Tensor) -> Tensor:
        if approximate == "none":
            return x * ((1 + torch.erf(x / math.sqrt(2))) / 2)
        return x * ((1 + tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))) / 2)

    return into(out, _bend("Gelu", formula, input), "gelu")


@composite
def softplus(
    input: Tensor, beta: float = 1.0, threshold: float = 20.0, *, out: Out = None
) -> Tensor:
    """`log(1 + exp(x))`, a smooth `relu`. Gives a copy.

    >>> torch.nn.functional.softplus(torch.tensor([-2.0, 3.0]))
    tensor([0.1269, 3.0486])
    """

    def formula(x: Tensor) -> Tensor:
        return x.where(x * beta > threshold, torch.logaddexp(x * beta, x.new_zeros(())) / beta)

    return into(out, _bend("Softplus", formula, input), "softplus")


@composite
def logsigmoid(input: Tensor, *, out: Out = None) -> Tensor:
    """`log(sigmoid(x))`, without rounding a small sigmoid to 0. Gives a copy.

    >>> torch.nn.functional.logsigmoid(torch.tensor([-200.0, 0.0]))
    tensor([-200.0000,   -0.6931])
    """
    result = _bend("LogSigmoid", lambda x: -torch.logaddexp(-x, x.new_zeros(())), input)
    return into(out, result, "logsigmoid")


@composite
def softmax(input: Tensor, dim: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """Turn the scores along `dim` into probabilities that add up to 1. Gives a copy.

    >>> torch.nn.functional.softmax(torch.tensor([0.0, 1.0]), dim=0)
    tensor([0.2689, 0.7311])
    """
    return input.softmax(_chosen(dim, input), dtype)


@composite
def log_softmax(input: Tensor, dim: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, without rounding small probabilities to 0. Gives a copy.

    >>> torch.nn.functional.log_softmax(torch.tensor([0.0, 200.0]), dim=0)
    tensor([-200.,    0.])
    """
    return input.log_softmax(_chosen(dim, input), dtype)


def _chosen(dim: int | None, input: Tensor) -> int:
    if dim is None:
        dim = 0 if input.ndim in (0, 1, 3) else 1
        advice = say("It guessed dim={dim}. Say which dimension holds the classes.", dim=dim)
        warnings.warn(
            f"Implicit dimension choice for softmax has been deprecated. {advice}", stacklevel=4
        )
    return dim
