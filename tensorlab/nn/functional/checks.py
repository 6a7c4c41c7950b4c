"""What the layers refuse, in PyTorch's opening words, and why. None of this computes a result."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.core import reasons
from tensorlab.core.arguments import integers, sequence
from tensorlab.core.rules.promotion import working
from tensorlab.language import phrase, say
from tensorlab.ops import refusals

if TYPE_CHECKING:
    from tensorlab.nn.functional.convolution import Slide

Flag = object  # PyTorch asks only whether it is true, so even nn.ReLU(128) works
_C_TYPES = {torch.uint8: "unsigned char", torch.int64: "long int", torch.float16: "c10::Half"}
_TOO_SMALL = phrase(
    "The window does not fit even once. Pad the input, or shrink it less beforehand."
)


def first_outside(values: Tensor, least: float, most: float) -> Any:
    """The first element that is not in this range, or None."""
    found = values._window()
    if values.is_meta or not found.size or least <= found.min() <= found.max() <= most:
        return None
    return found[~((found >= least) & (found <= most))][0].item()


def per_dimension(name: str, value: Any, dims: int, least: int) -> tuple[int, ...]:
    """An argument such as `stride=2` or `stride=(2, 1)`, as one number for each dimension."""
    numbers = integers(value)
    if len(numbers) not in (1, dims):
        raise RuntimeError(
            f"expected {name} to be a single integer value or a list of {dims} values, but got "
            f"{name}={list(numbers)}"
        )
    if min(numbers) < least:
        raise RuntimeError(f"{'non-positive' if least else 'negative'} {name} is not supported")
    return numbers * (dims // len(numbers))


class OtherDtype(reasons.MixedDtypes):
    """The input's dtype, and the weights'."""

    def __str__(self) -> str:
        return say(
            "The input is {given} and the layer's weights are {wanted}, and a layer does not "
            "convert.",
            given=self.dtypes[0],
            wanted=self.dtypes[1],
        )

    @property
    def advice(self) -> str:
        return say("Use x.to({wanted}).", wanted=self.dtypes[1])


class OtherFeatures(reasons.InnerSizes):
    """The input's shape, and that of the transposed weight."""

    def __str__(self) -> str:
        return say(
            "The layer has in_features={wanted}, so that must be the last size of its input, but "
            "the input has shape {shape}.",
            wanted=self.shapes[1][0],
            shape=self.shapes[0],
        )

    @property
    def advice(self) -> str:
        (_, *sizes), (wanted, _) = self.shapes
        return say("They would fit after x.flatten(1).") if math.prod(sizes) == wanted else ""


def _other_dtype(opening: str, input: Tensor, weight: Tensor) -> Exception:
    return OtherDtype((input.dtype, weight.dtype)).error(RuntimeError, f"{opening}.")


def linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> None:
    if input.ndim and weight.ndim == 2 and input.size(-1) != weight.size(1):
        rows, (outputs, inputs) = input.shape[:-1].numel(), weight.shape
        raise OtherFeatures((tuple(input.shape), (inputs, outputs)), (input.ndim - 1, 0)).error(
            RuntimeError,
            f"mat1 and mat2 shapes cannot be multiplied ({rows}x{input.size(-1)} and "
            f"{inputs}x{outputs}).",
        )
    if input.dtype is not weight.dtype:
        given, wanted = input.dtype.c_name, weight.dtype.c_name
        opening = f"mat1 and mat2 must have the same dtype, but got {given} and {wanted}"
        if bias is None:
            types = f"{_c_type(input)} != {_c_type(weight)}"
            opening = f"expected m1 and m2 to have the same dtype, but got: {types}"
        raise _other_dtype(opening, input, weight)


def _c_type(tensor: Tensor) -> str:
    return _C_TYPES.get(tensor.dtype, tensor.dtype.c_name.lower())


def embedding(input: Tensor, weight: Tensor, sparse: bool) -> None:
    if sparse and weight.requires_grad:
        raise NotImplementedError(
            say("tensorlab leaves out sparse tensors and gradients. Use sparse=False.")
        )
    if weight.ndim != 2:
        raise RuntimeError("'weight' must be 2-D")
    if input.dtype not in (torch.int64, torch.int32):
        raise reasons.WrongDtype(input.dtype, reasons.Needs.POSITIONS).error(
            RuntimeError,
            "Expected tensor for argument #1 'indices' to have one of the following scalar types: "
            f"Long, Int; but got {input.type()} instead.",
        )
    if (stray := first_outside(input, 0, len(weight) - 1)) is not None:
        raise IndexError(
            "index out of range in self. "
            + say(
                "The table has rows 0 to {last}, and the input asks for row {row}.",
                last=len(weight) - 1,
                row=stray,
            )
        )


def padding_row(padding_idx: int | None, rows: int) -> int | None:
    """The index, counted from the start of the table."""
    if padding_idx is not None and not -rows <= padding_idx < rows:
        raise AssertionError("Padding_idx must be within num_embeddings")
    return None if padding_idx is None else padding_idx % rows


def chance(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError(
            f"dropout probability has to be between 0 and 1, but got {p}. "
            + say("It is the chance that an element is zeroed: for a fifth, write 0.2.")
        )


def is_on(inplace: Flag) -> bool:
    if isinstance(inplace, Tensor) and inplace.numel() > 1:
        raise RuntimeError(
            "Boolean value of Tensor with more than one value is ambiguous. "
            + say(
                "A tensor was given as inplace. First make the layer, then call it: nn.ReLU()(x)."
            )
        )
    return bool(inplace)


def classes(tensor: Tensor, count: int) -> None:
    if tensor.dtype is not torch.int64:
        raise RuntimeError(
            "one_hot is only applicable to index tensor of type LongTensor. "
            + say("Convert it with .long().")
        )
    stray = first_outside(tensor, 0, torch.inf if count == -1 else count - 1)
    if stray is not None:
        rule = "non-negative" if stray < 0 else "smaller than num_classes"
        found = say("Classes are counted from 0, and one here is {value}.", value=stray)
        raise RuntimeError(f"Class values must be {rule}. {found}")


def images(opening: str, input: Tensor, dims: int) -> None:
    if input.ndim not in (dims + 1, dims + 2):
        layout = "(batch, channels, length)" if dims == 1 else "(batch, channels, height, width)"
        raise RuntimeError(
            f"{opening}, but got input of size: {list(input.shape)}. "
            + say("It reads {layout}. Add a missing dimension with .unsqueeze().", layout=layout)
        )


def kernels(input: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> None:
    given = f"Given groups={groups}, weight of size {list(weight.shape)}"
    if weight.ndim != input.ndim:
        raise RuntimeError(
            f"weight should have {input.ndim} dimensions, but got {list(weight.shape)}. "
            + say("Before the kernel's own sizes come two more: out_channels and in_channels.")
        )
    if groups < 1 or len(weight) % groups:
        raise RuntimeError(f"{given}, expected weight to be divisible by {groups} at dimension 0")
    if input.size(1) != (wanted := weight.size(1) * groups):
        why = say("The channels are dimension 1, straight after the batch.")
        if input.size(-1) == wanted:
            why = say("The channels seem to come last. Move them with x.movedim(-1, 1).")
        raise RuntimeError(
            f"{given}, expected input{list(input.shape)} to have {wanted} channels, but got "
            f"{input.size(1)} channels instead. {why}"
        )
    if bias is not None and bias.shape != (len(weight),):
        raise RuntimeError(
            f"Given weight of size {list(weight.shape)}, expected bias to be 1-dimensional with "
            f"{len(weight)} elements, but got bias of size {list(bias.shape)} instead"
        )
    if input.device is not weight.device:
        raise reasons.MixedDevices((input.device, weight.device)).error(
            RuntimeError,
            f"Input type ({input.type()}) and weight type ({weight.type()}) should be the same.",
        )
    if bias is not None and bias.dtype is not input.dtype:
        types = f"Input type ({_c_type(input)}) and bias type ({_c_type(bias)})"
        raise _other_dtype(f"{types} should be the same", input, bias)
    if weight.dtype is not input.dtype:
        opening = f"expected scalar type {input.dtype.c_name} but found {weight.dtype.c_name}"
        raise _other_dtype(opening, input, weight)


def named_padding(padding: str, steps: Sequence[int]) -> None:
    if padding not in ("same", "valid"):
        raise RuntimeError(f"Invalid padding string: {padding!r}")
    if padding == "same" and max(steps) > 1:
        raise RuntimeError("padding='same' is not supported for strided convolutions")


def kernel_fits(input: Tensor, moves: Sequence[Slide]) -> None:
    sizes = [it.before + n + it.after for it, n in zip(moves, input.shape[2:], strict=True)]
    if any(slide.span > size for slide, size in zip(moves, sizes, strict=True)):
        raise RuntimeError(
            f"Calculated padded input size per channel: ({' x '.join(map(str, sizes))}). Kernel "
            f"size: ({' x '.join(str(slide.span) for slide in moves)}). Kernel size can't be "
            f"greater than actual input size. {say(_TOO_SMALL)}"
        )


def pool_fits(input: Tensor, moves: Sequence[Slide]) -> None:
    for slide in moves:
        if slide.before > slide.size // 2:
            raise RuntimeError(
                f"pad should be at most half of effective kernel size, but got pad={slide.before}, "
                f"kernel_size={slide.size} and dilation={slide.dilation}"
            )
    channels, *sizes = input.shape[-len(moves) - 1 :]
    places = [slide.places(size) for slide, size in zip(moves, sizes, strict=True)]
    if min(channels, *sizes, *places) < 1:
        old, new = ("x".join(map(str, (channels, *it))) for it in (sizes, places))
        raise RuntimeError(
            f"Given input size: ({old}). Calculated output size: ({new}). Output size is too "
            f"small. {say(_TOO_SMALL)}"
        )


def margins(
    input: Tensor, pad: Sequence[int], mode: str, value: float | None
) -> list[tuple[int, int, int]]:
    """Each padded dimension, with how much is added before it and after it."""
    sides = sequence(pad, "pad")
    if len(sides) % 2 or len(sides) > 2 * input.ndim:
        rule = "must be divisible by 2"
        if len(sides) % 2 == 0:
            rule = "should be less than or equal to two times the input dimension"
        raise RuntimeError(
            f"Padding length {rule}. "
            + say("Give two numbers for each dimension to pad, starting from the last dimension.")
        )
    found = list(zip(reversed(range(input.ndim)), sides[::2], sides[1::2], strict=False))
    if mode == "constant":
        return found
    if mode not in ("reflect", "replicate", "circular"):
        raise NotImplementedError(f"Unrecognised padding mode {mode}")
    if value:
        raise RuntimeError(f'Padding mode "{mode}" doesn\'t take in value argument')
    if not found or input.ndim - len(found) not in (1, 2):
        raise NotImplementedError(
            f"Padding size {len(sides)} is not supported for {input.ndim}D input tensor. "
            + say("This mode needs one or two dimensions in front of those that it pads.")
        )
    for dim, before, after in found:
        if mode != "replicate" and max(before, after) > input.size(dim) - (mode == "reflect"):
            raise RuntimeError(
                "Argument #4: Padding size should be less than the corresponding input dimension, "
                f"but got: padding ({before}, {after}) at dimension {dim} of input "
                f"{list(input.shape)}"
            )
    return found


def last_sizes(input: Tensor, shape: Sequence[int], *others: Tensor | None) -> None:
    sizes = sequence(shape, "normalized_shape")
    if not sizes or input.shape[-len(sizes) :] != sizes:
        raise RuntimeError(
            f"Given normalized_shape={list(sizes)}, expected input with shape "
            f"[*, {', '.join(map(str, sizes))}], but got input of size{list(input.shape)}. "
            + say("It normalizes the last dimensions, so their sizes must be the layer's.")
        )
    for other in others:
        if other is not None and other.shape != sizes:
            raise RuntimeError(
                "Expected weight and bias to be of same shape as normalized_shape, but got "
                f"{list(other.shape)} and {list(sizes)}"
            )
    _one_dtype(input, others)


def _one_dtype(input: Tensor, others: Sequence[Tensor | None]) -> None:
    refusals.require_floating("norm", input.dtype, NotImplementedError)
    allowed = input.dtype, working(input.dtype)
    for other in others:
        if other is not None and other.dtype not in allowed:
            opening = "mixed dtype (CPU): all inputs must share same datatype"
            raise _other_dtype(opening, input, other)


def channels(input: Tensor, given: Mapping[str, Tensor | None], training: bool) -> None:
    if training and input.numel() == input.size(1) > 0:
        raise ValueError(
            f"Expected more than 1 value per channel when training, got input size {input.shape}. "
            + say("One example has no spread. To predict, call model.eval() first.")
        )
    for name, tensor in given.items():
        if tensor is None and name.startswith("running") and not training:
            raise RuntimeError(f"{name} must be defined in evaluation mode")
        if tensor is not None and tensor.numel() != input.size(1):
            raise RuntimeError(
                f"{name} should contain {input.size(1)} elements not {tensor.numel()}. "
                + say(
                    "num_features must be the size of dimension 1 of the input, whose shape is "
                    "{shape}.",
                    shape=tuple(input.shape),
                )
            )
    _one_dtype(input, [*given.values()])
