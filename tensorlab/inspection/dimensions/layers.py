"""What layers say about dimensions. A layer is known by its attributes, in any library."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any

from tensorlab.inspection.dimensions.identity import Axes, Axis, Birth, Role, is_batch, size_of
from tensorlab.inspection.dimensions.sizes import christen
from tensorlab.inspection.observing.events import Event

# Names of dimensions stand in shapes, among the learner's own names, so they stay English.
_SPACE = {1: ("length",), 2: ("height", "width"), 3: ("depth", "height", "width")}
_GIVES = ("out_features", "out_channels", "embedding_dim", "hidden_size")
_RESIZES = ("kernel_size", "scale_factor", "output_size")


@dataclass(frozen=True)
class Demand:
    """A layer's `setting` says how large dimension `at` of its input must be."""

    setting: str
    size: int
    at: int


def demand(layer: Any, rank: int) -> Demand | None:
    settings = vars(layer)
    if "in_channels" in settings:
        return Demand("in_channels", layer.in_channels, -1 - len(layer.kernel_size))
    if "normalized_shape" in settings:
        return Demand("normalized_shape", layer.normalized_shape[-1], -1)
    for setting in ("num_features", "num_channels"):
        if setting in settings:
            return Demand(setting, settings[setting], 1 - max(rank, 2))
    for setting in ("in_features", "input_size", "embed_dim"):
        if setting in settings:
            return Demand(setting, settings[setting], -1)
    return None


def in_order(layer: Any) -> list[Any]:
    """The layers that a `Sequential` runs one after another, or else the layer itself."""
    if not any(kind.__name__ == "Sequential" for kind in type(layer).__mro__):
        return [layer]
    return [inner for child in layer.children() for inner in in_order(child)]


def size_given(layer: Any) -> int | None:
    return next((vars(layer)[setting] for setting in _GIVES if setting in vars(layer)), None)


def give_role(axis: Axis, role: Role, title: str = "", *, guessed: bool = False) -> None:
    """A role that is known stays, and one that was guessed gives way."""
    if len(axis) == 1 and (not (dim := axis[0]).role or (dim.is_guessed and not guessed)):
        dim.role, dim.is_guessed = role, guessed
        dim.title = "" if guessed else title or role.name.lower()


def give_roles(event: Event) -> None:
    """The first layer that cares about sizes says what the input's dimensions are for."""
    given = event.operands[0].axes
    for layer in in_order(event.layer) if event.layer is not None and given else ():
        kind = type(layer).__name__
        if kind == "Flatten" or ("Pool2d" in kind and len(given) == 4):
            return give_role(given[0], Role.BATCH)
        if size_given(layer) or demand(layer, 2):
            return _give_roles(layer, given)


def through_layer(event: Event, alike: Axes, number: int) -> Axes:
    """`alike` is the guess by sizes alone. The layer says which of those dimensions are its own."""
    given = event.operands[0].axes
    if event.layer is None:  # `F.linear` and its kin
        return alike if event.name != "embedding" else given + alike[len(given) :]
    last = next((layer for layer in in_order(event.layer)[::-1] if size_given(layer)), None)
    resizers = [layer for layer in in_order(event.layer) if _may_resize(layer)]
    for dim in (axis[0] for axis in alike if axis not in given and resizers):
        dim.built = event.recorder.built_at(resizers[-1]) if dim.birth is Birth.RESIZED else None
    if last is None or not alike:
        return alike
    axes = list(alike)
    is_recurrent = "hidden_size" in vars(last)
    if is_recurrent and number and len(given) == 3 == len(axes):  # the final state
        axes[:2] = event.born(0, size_of(axes[0]), Birth.MADE), given[int(not last.batch_first)]
        axes[0][0].title = "directions" if last.bidirectional else "layers"
    is_convolution = "out_channels" in vars(last)
    at = max(len(axes) - 1 - len(last.kernel_size), 0) if is_convolution else len(axes) - 1
    if is_recurrent or size_of(axes[at]) == size_given(last):
        axes[at] = _own_dimension(event, last, size_of(axes[at]))
        give_role(axes[at], Role.FEATURES, "channels" if is_convolution else "")
    return tuple(axes)


def _may_resize(layer: Any) -> bool:
    """A convolution with a stride of 1, padded by half its kernel, does not."""
    kernel, stride, padding = map(vars(layer).get, ("kernel_size", "stride", "padding"))
    if isinstance(kernel, tuple) and isinstance(padding, tuple) and isinstance(stride, tuple):
        return bool(max(stride) > 1 or kernel[0] != 2 * padding[0] + 1)
    return padding != "same" and any(setting in vars(layer) for setting in _RESIZES)


def _give_roles(layer: Any, axes: Axes) -> None:
    settings, rank = vars(layer), len(axes)
    if "in_channels" in settings and rank == len(layer.kernel_size) + 2:
        give_role(axes[0], Role.BATCH)
        give_role(axes[1], Role.FEATURES, "channels")
        for axis, title in zip(axes[2:], _SPACE[rank - 2], strict=True):
            give_role(axis, Role.SPACE, title)
    elif "batch_first" in settings and rank == 3:
        batch, time = axes[:2] if layer.batch_first else axes[1::-1]
        if not is_batch(time) or time[0].is_guessed:  # or else the layer has them the wrong way
            give_role(batch, Role.BATCH)
            give_role(time, Role.TIME)
    elif rank > 1 and not any(map(is_batch, axes[1:])):
        is_a_table = rank == 2 and "num_embeddings" not in settings
        give_role(axes[0], Role.BATCH, guessed=not is_a_table)
    if rank and (wanted := demand(layer, rank)) and wanted.at == -1:
        give_role(axes[-1], Role.FEATURES)


def _own_dimension(event: Event, layer: Any, size: int) -> Axis:
    """It is born where the layer was built, and is called what it was called there."""
    built = event.recorder.built_at(layer)
    axis = event.born(built or "layer", size, Birth.LAYER)
    axis[0].site = built or event.site
    match built and built.node:
        case ast.Call(args=[_, ast.Name(name) | ast.Attribute(attr=name), *_]):
            if size == size_given(layer):
                christen(axis[0], name)
    return axis
