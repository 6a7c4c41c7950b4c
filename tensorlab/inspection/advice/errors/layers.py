"""A layer was built for one size, and is given another."""

from __future__ import annotations

import ast
import copy
from typing import Any

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Finding, Note, exhibit, notes_at
from tensorlab.inspection.advice.remedies import tried, with_suffixes
from tensorlab.inspection.code.source import Site, names_in
from tensorlab.inspection.dimensions.identity import Birth, Role, factors, size_of
from tensorlab.inspection.dimensions.layers import Demand, demand, in_order, size_given
from tensorlab.inspection.memory.numbers import library_of, numbers, ones_like
from tensorlab.inspection.observing.events import Operand
from tensorlab.language import say


def wrong_size(failure: Failure) -> Finding | None:
    for layer, given in failure.layers:
        wanted = demand(layer, len(given.shape))
        if wanted and len(given.shape) >= -wanted.at and given.shape[wanted.at] != wanted.size:
            return _unmet(failure, layer, given, wanted)
    return None


def wrong_index(failure: Failure) -> Finding | None:
    for layer, given in failure.layers[:1]:
        rows = vars(layer).get("num_embeddings")
        if rows and "int" in given.dtype and (largest := numbers(given.value).max()) >= rows:
            cause = say(
                "This Embedding has {rows} rows, numbered 0 to {last}, but {name} asks for row "
                "{largest}.",
                rows=rows,
                last=rows - 1,
                name=given.source,
                largest=largest,
            )
            notes = [origins.of_values(given, given.trail.stored.site), origins.of_values(given)]
            return failure.finding("index", cause, notes, at=failure.recorder.built_at(layer))
    return None


def _unmet(failure: Failure, layer: Any, given: Operand, wanted: Demand) -> Finding:
    at, built = wanted.at % len(given.shape), failure.recorder.built_at(layer)
    axis, kind, event = given.axes[at], type(layer).__name__, failure.event
    facts = {"layer": kind, "setting": f"{wanted.setting}={wanted.size}", "name": given.source}
    exhibits, shaped = [exhibit(given, at)], origins.of_shape(given)
    building = notes_at(say("The layer is built here, with {setting}.", **facts), built)
    others = [d for d, size in enumerate(given.shape) if size == wanted.size and d not in (0, at)]
    if len(others) == 1 and len(axis) == 1:
        cause = say(
            "{layer} has {setting} and reads dimension {at}, but in {name} that size is at "
            "dimension {found}.",
            at=at,
            found=others[0],
            **facts,
        )
        order = [d for d in range(len(given.shape)) if d != others[0]]
        order.insert(at, others[0])
        remedies = with_suffixes(event, (given, f".permute{tuple(order)}"))
        notes = [shaped, *building]
        return failure.finding("layer", cause, notes, exhibits=exhibits, remedies=remedies)
    size = f"{size_of(axis)} ({factors(axis)})" if len(axis) > 1 else size_of(axis)
    cause = say("{layer} is built with {setting}, but {name} has {size} there.", size=size, **facts)
    chain = in_order(event.layer) if event and event.layer is not None else [layer]
    notes = [*_setting(failure, layer), *_giver(failure, layer, chain)]
    notes += [origins.of_size(given, at), shaped]
    if given.node is None and failure.operands:
        notes.append(origins.of_shape(failure.operands[0]))
    has_fitted = event and any(id(event.layer) in key for key in event.probe.memos)
    is_regrouped = any(dim.birth is Birth.SPLIT for dim in axis) or len(given.axes[0]) > 1
    lacks_a_batch = "in_channels" in vars(chain[0]) and any(
        len(o.shape) == len(chain[0].kernel_size) + 1 for o in failure.operands[:1]
    )
    is_cut = has_fitted or lacks_a_batch or is_regrouped or len(given.shape) < 2
    if is_cut or (len(axis) == 1 and axis[0].role in (Role.SPACE, Role.BATCH)):
        return failure.finding("layer", cause, building + notes, at=shaped.site, exhibits=exhibits)
    remedies = _rebuilt(layer, built, given, size_of(axis)) if built else []
    return failure.finding("layer", cause, notes, at=built, exhibits=exhibits, remedies=remedies)


def _setting(failure: Failure, layer: Any) -> list[Note]:
    """Where the layer's size is written down, if its own line has only a name for it."""
    built = failure.recorder.built_at(layer)
    if not (built and (names := names_in(*getattr(built.node, "args", [])[:1]))):
        return []
    site = built.binding(names[0]) or failure.recorder.builders.get(layer)
    return notes_at(say("Its size is given here."), site)


def _giver(failure: Failure, layer: Any, chain: list[Any]) -> list[Note]:
    """In a `Sequential`, the layer before this one that set the size."""
    earlier = chain[: chain.index(layer)] if layer in chain else []
    for giver in filter(size_given, earlier[::-1]):
        text = say("The layer before it gives {size}.", size=size_given(giver))
        return notes_at(text, failure.recorder.built_at(giver))
    return []


def _rebuilt(layer: Any, built: Site, given: Operand, size: int) -> list[str]:
    """The layer's line with the size that it is given, tried on a twin with other weights."""
    call, kind = copy.deepcopy(built.node), type(layer).__name__
    if not (isinstance(call, ast.Call) and call.args and kind.startswith(("Linear", "Conv"))):
        return []
    if isinstance(call.args[0], ast.Name) and built.function:
        return []  # other layers may be built by the same line
    weight = layer.weight
    sample = ones_like(given.value, (1, *given.shape[1:]), stretched=True)
    twin = ones_like(weight, (1, size, *weight.shape[2:]), stretched=True)
    result = tried(lambda: getattr(library_of(weight).nn.functional, kind.lower())(sample, twin))
    if result is None or vars(layer).get("groups", 1) != 1:
        return []
    call.args[0] = ast.Constant(size)
    return [ast.unparse(call)]
