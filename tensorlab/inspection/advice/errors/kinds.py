"""Tensors that must be of one dtype, or on one device, and are not."""

from __future__ import annotations

from tensorlab.core import reasons
from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Finding, Note
from tensorlab.inspection.advice.remedies import conversion, with_suffixes
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.libraries import Footprint, footprint, is_tensor
from tensorlab.inspection.observing.events import Operand
from tensorlab.language import say

_USUAL = ("float32", "int64", "bool")


def devices(failure: Failure) -> Finding | None:
    event, operands = failure.event, [operand for operand in failure.operands if operand.shape]
    if weight := _weight(failure):
        _, given = failure.layers[0]
        if weight.device == given.trail.device:
            return None
        cause = say(
            "{name} is on {device}, but the layer's weights are on {other}.",
            name=given.source,
            device=given.trail.device,
            other=weight.device,
        )
        remedies = with_suffixes(event, (given, f'.to("{weight.device}")'))
        notes = [origins.of_device(given), *failure.building]
        return failure.finding("device", cause, notes, remedies=remedies)
    odd = next((operand for operand in operands if operand.trail.device == "cpu"), None)
    other = next((operand for operand in operands if operand.trail.device != "cpu"), None)
    if not (odd and other and event) or (event.family is Family.INDEX and other is operands[0]):
        return None  # an index may be on the CPU
    cause = say(
        "{name} is on {device}, but {second} is on {other}.",
        name=odd.source,
        device="cpu",
        second=other.source,
        other=other.trail.device,
    )
    remedies = with_suffixes(event, (odd, f'.to("{other.trail.device}")'))
    notes = [origins.of_device(odd), origins.of_device(other)]
    return failure.finding("device", cause, notes, remedies=remedies)


def dtypes(failure: Failure) -> Finding | None:
    event, reason = failure.event, failure.reason
    if event is None or not event.operands:
        return None
    if weight := _weight(failure):
        layer, given = failure.layers[0]
        needed = "int64" if "num_embeddings" in vars(layer) else weight.dtype
        if given.dtype == needed:
            return None
        cause = say(
            "{name} is {dtype}, but {layer} takes {needed}.",
            name=given.source,
            dtype=given.dtype,
            layer=type(layer).__name__,
            needed=needed,
        )
        return _converted(failure, cause, given, needed, failure.building)
    operands = sorted(event.operands, key=lambda o: (o.dtype in _USUAL, "float" in o.dtype))
    if event.family is Family.INDEX:
        operands = [o for o in event.operands[1:] if "float" in o.dtype]
    is_of_dtypes = isinstance(reason, reasons.MixedDtypes | reasons.WrongDtype | reasons.CannotCast)
    if not operands or (reason and not is_of_dtypes):
        return None
    odd, others = operands[0], [o for o in operands if o.dtype != operands[0].dtype]
    notes = origins.of_dtype(others[0]) if others else []
    if isinstance(reason, reasons.MixedDtypes) and others:
        return _converted(failure, str(reason), odd, others[0].dtype, notes)
    if not (reason or others or event.family is Family.INDEX or odd.dtype not in _USUAL):
        return None
    notes = [*origins.of_dtype(odd), *notes, *map(origins.of_shape, operands)]
    return failure.finding("dtype", failure.why, notes)


def _converted(
    failure: Failure, cause: str, odd: Operand, needed: str, more: list[Note]
) -> Finding:
    first, *notes = origins.of_dtype(odd)
    loses_fractions = "float" in odd.dtype and "float" not in needed
    edit = odd, conversion(odd, needed)
    remedies = [] if loses_fractions else with_suffixes(failure.event, edit)
    is_elsewhere = str(first.site) != str(failure.site)
    cause = f"{cause} {first.text}" if is_elsewhere else cause
    return failure.finding("dtype", cause, notes + more, at=first.site, remedies=remedies)


def _weight(failure: Failure) -> Footprint | None:
    """The first weight of the layer that failed."""
    has_a_layer = failure.layers and not failure.is_loss
    weight = next(failure.layers[0][0].parameters(), None) if has_a_layer else None
    return footprint(weight) if is_tensor(weight) else None
