"""The losses of `nn.functional` as modules: make one, then call `loss(prediction, target)`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY
from typing import Any, ClassVar

from tensorlab import Tensor
from tensorlab.language import say
from tensorlab.nn import functional as F
from tensorlab.nn.layers import Layer, settings


@settings
class _Loss(Layer):
    """Its settings are the keywords of its function."""

    function: ClassVar[Callable[..., Tensor]]
    _: KW_ONLY
    reduction: str = "mean"

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        is_called = len(args) > 1 and all(isinstance(it, Tensor) for it in args)
        if is_called and cls.forward is _Loss.forward:
            raise RuntimeError(
                "Boolean value of Tensor with more than one value is ambiguous. "
                + say(
                    "First make the loss, then call it: nn.{name}()(prediction, target).",
                    name=cls.__name__,
                )
            )
        return super().__new__(cls)

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return type(self).function(input, target, **self._settings())

    def extra_repr(self) -> str:
        return ""


@settings
class MSELoss(_Loss):
    """The mean of the squared differences."""

    function = F.mse_loss


@settings
class L1Loss(_Loss):
    """The mean size of the differences."""

    function = F.l1_loss


@settings
class HuberLoss(_Loss):
    """Squares for small differences, and a straight line for large ones."""

    function = F.huber_loss
    _: KW_ONLY
    delta: float = 1.0


@settings
class SmoothL1Loss(_Loss):
    """`L1Loss` with its corner rounded off."""

    function = F.smooth_l1_loss
    _: KW_ONLY
    beta: float = 1.0


@settings
class NLLLoss(_Loss):
    """For log-probabilities (batch, classes), and the index of each example's class."""

    function = F.nll_loss
    weight: Tensor | None = None
    _: KW_ONLY
    ignore_index: int = -100


@settings
class CrossEntropyLoss(_Loss):
    """For raw scores (batch, classes), and the index of each example's class.

    >>> torch.nn.CrossEntropyLoss()(torch.zeros(1, 2), torch.tensor([1]))
    tensor(0.6931)
    """

    function = F.cross_entropy
    weight: Tensor | None = None
    _: KW_ONLY
    ignore_index: int = -100
    label_smoothing: float = 0.0


@settings
class BCELoss(_Loss):
    """For probabilities of yes, and targets of 1 or 0 in the same shape."""

    function = F.binary_cross_entropy
    weight: Tensor | None = None


@settings
class BCEWithLogitsLoss(_Loss):
    """For raw scores of yes, and targets of 1 or 0 in the same shape."""

    function = F.binary_cross_entropy_with_logits
    weight: Tensor | None = None
    _: KW_ONLY
    pos_weight: Tensor | None = None


@settings
class KLDivLoss(_Loss):
    """For log-probabilities, and target probabilities in the same shape."""

    function = F.kl_div
    _: KW_ONLY
    log_target: bool = False
