"""Targets that a loss refuses, in PyTorch's opening words, and why."""

from __future__ import annotations

import warnings

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.language import phrase, say
from tensorlab.nn.functional.checks import first_outside
from tensorlab.ops import refusals

_ONE_FOR_EACH = phrase("Each prediction needs one target. Use .squeeze() or .unsqueeze().")
_AS_FLOATS = phrase("The targets must be floats like the predictions. Convert them with .float().")


def differences(input: Tensor, target: Tensor) -> Tensor:
    """`input - target`, with a warning if they broadcast."""
    if input.shape != target.shape:
        warnings.warn(
            f"{_different_sizes(input, target)}. "
            + say(
                "They broadcast, so each prediction may be compared with every target. Give them "
                "one shape, with .squeeze() or .unsqueeze()."
            ),
            stacklevel=5,
        )
    errors = input - target
    refusals.require_floating("loss", errors.dtype, NotImplementedError)
    return errors


def _different_sizes(input: Tensor, target: Tensor) -> str:
    return (
        f"Using a target size ({target.shape}) that is different to the input size ({input.shape})"
    )


def class_indices(input: Tensor, target: Tensor, weight: Tensor | None) -> None:
    if not input.ndim:
        raise ValueError("Expected 1 or more dimensions (got 0)")
    wanted = (*input.shape[:1], *input.shape[2:]) if input.ndim > 1 else ()
    if target.shape != wanted and not (input.ndim == 1 and target.shape == (1,)):
        raise _wrong_shape(input, target, wanted)
    if target.dtype not in (torch.int64, torch.uint8):
        raise RuntimeError(
            f"expected target dtype to be Long or Byte, but got {target.dtype.c_name}. "
            + say("Each target is the index of a class. Convert them with .long().")
        )
    _class_weights(weight, input.size(min(1, input.ndim - 1)))
    if weight is not None and weight.dtype is not input.dtype:
        raise RuntimeError(
            f"expected scalar type {input.dtype.c_name} but found {weight.dtype.c_name}. "
            + say("Convert the weights of the classes with .to({dtype}).", dtype=input.dtype)
        )


def _wrong_shape(input: Tensor, target: Tensor, wanted: tuple[int, ...]) -> Exception:
    why = say(
        "Scores of shape {scores}, as (batch, classes, ...), need one class for each example: a "
        "target of shape {wanted}, not {given}.",
        scores=tuple(input.shape),
        wanted=wanted,
        given=tuple(target.shape),
    )
    batch = len(target) if target.ndim else 0
    if input.ndim > 1 and batch != len(input):
        return ValueError(
            f"Expected input batch_size ({len(input)}) to match target batch_size ({batch}). {why}"
        )
    if input.ndim <= 2 and target.ndim > 1:
        return RuntimeError(f"0D or 1D target tensor expected, multi-target not supported. {why}")
    if input.ndim == 4 and target.ndim != 3:
        return RuntimeError(f"only batches of spatial targets supported (3D tensors). {why}")
    if input.ndim == 1:
        return ValueError(f"For 1D input, 1D target must have size 1. {why}")
    return RuntimeError(f"Expected target size {list(wanted)}, got {list(target.shape)}. {why}")


def _class_weights(weight: Tensor | None, classes: int) -> None:
    if weight is not None and weight.shape != (classes,):
        raise RuntimeError(
            f"weight tensor should be defined either for all {classes} classes or no classes but "
            f"got weight tensor of shape: {list(weight.shape)}"
        )


def within(classes: Tensor, last: int) -> None:
    if (stray := first_outside(classes, 0, last)) is not None:
        raise IndexError(
            f"Target {stray} is out of bounds. "
            + say("There are scores for the classes 0 to {last}.", last=last)
        )


def probabilities(target: Tensor, weight: Tensor | None, classes: int, ignored: int) -> None:
    if not target.is_floating_point():
        raise RuntimeError(
            "Expected floating point type for target with class probabilities, got "
            f"{target.dtype.c_name}. "
            + say(
                "A target in the shape of the scores is read as probabilities. Pass the index of "
                "each class instead, or convert with .float()."
            )
        )
    if ignored >= 0:
        raise RuntimeError("ignore_index is not supported for floating point target")
    _class_weights(weight, classes)


def chances(input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        raise ValueError(f"{_different_sizes(input, target)} is deprecated. {say(_ONE_FOR_EACH)}")
    if input.dtype is not target.dtype:
        raise RuntimeError(
            f"Found dtype {target.dtype.c_name} but expected {input.dtype.c_name}. "
            + say(_AS_FLOATS)
        )
    if (stray := first_outside(input, 0, 1)) is not None:
        raise RuntimeError(
            "all elements of input should be between 0 and 1. "
            + say("One is {value}. For raw scores, use the loss with logits.", value=f"{stray:g}")
        )
    if first_outside(target, 0, 1) is not None:
        raise RuntimeError("all elements of target should be between 0 and 1")


def answers(input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        raise ValueError(
            f"Target size ({target.shape}) must be the same as input size ({input.shape}). "
            + say(_ONE_FOR_EACH)
        )
    if not target.is_floating_point():
        raise RuntimeError(
            f"result type {input.dtype.c_name} can't be cast to the desired output type "
            f"{target.dtype.c_name}. {say(_AS_FLOATS)}"
        )
