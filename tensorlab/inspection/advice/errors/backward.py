"""Errors about gradients, traced to the line of the forward pass that caused them."""

from __future__ import annotations

import ast
import math

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Finding, Note, notes_at
from tensorlab.inspection.advice.silent.cut_graph import CutGraph
from tensorlab.inspection.advice.silent.kept_graph import carried_over
from tensorlab.inspection.memory.libraries import Footprint, footprint
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.events import Operand
from tensorlab.language import say


def in_the_graph(failure: Failure) -> Finding | None:
    event = failure.event
    if not (event and event.name in ("backward", "grad") and event.operands):
        return None
    loss = event.operands[0]
    if not graphs.requires_grad(loss.value):
        return _no_graph(failure, loss)
    if math.prod(loss.shape) != 1 and len(event.operands) == 1:
        cause = say(
            "backward() starts from a single number, but {name} has shape {shape}.",
            name=loss.source,
            shape=loss.trail,
        )
        losses = failure.recorder.built_with(lambda settings: settings.get("reduction") == "none")
        unreduced = notes_at(say("This loss is built not to reduce."), *losses)
        notes = [origins.of_values(loss), *unreduced, origins.of_shape(loss)]
        return failure.finding("backward", cause, notes)
    # The failed pass has itself freed what it went through, so a write is looked for first.
    memories = [graphs.memory_of(visit.node) for visit in event.graph]
    for visit, memory in zip(event.graph, memories, strict=True):
        if memory.overwritten:
            return _overwritten(failure, event.graph, visit, footprint(memory.overwritten.tensor))
    if any(memory.is_released for memory in memories):
        cause = say(
            "An earlier backward() has freed a part of this graph. A tensor that lives on from "
            "one step to the next must be detached, or worked out again."
        )
        notes = carried_over(event.graph, failure.recorder.backwards)
        notes += notes_at(say("backward() has already run here."), *failure.recorder.backward_sites)
        return failure.finding("backward twice", cause, notes)
    return None


def missing_gradient(failure: Failure) -> Finding | None:
    """`w.grad` is None where the line uses it."""
    if not isinstance(failure.error, TypeError | AttributeError):
        return None
    nodes = ast.walk(failure.site.statement)
    read = {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}
    for operand in failure.operands:
        name, tensor = operand.source, operand.value
        if f"{name}.grad" not in read or not hasattr(tensor, "is_leaf") or operand.is_parameter:
            continue
        if tensor.is_leaf:
            cause = say("{name} does not require a gradient, so it is given no .grad.", name=name)
        else:
            cause = say(
                "{name} is the result of an operation, and only a leaf is given a .grad.", name=name
            )
        return failure.finding("no gradient", cause, at=operand.trail.site)
    return None


def _no_graph(failure: Failure, loss: Operand) -> Finding:
    cause = say(
        "{name} has no graph behind it, so there is nothing to go back through.", name=loss.source
    )
    history = list(loss.trail.history())
    rules = [rule for rule in failure.recorder.rules if isinstance(rule, CutGraph)]
    cuts = [cut.note for rule in rules for cut in rule.cuts.values()]
    if cuts:
        behind = [cut for cut in cuts if any(trail.site == cut.site for trail in history)]
        cut, *notes = behind or cuts[::-1]
        return failure.finding("cut graph", f"{cut.text} {cause}", notes, at=cut.site)
    inputs = [trail.site for trail in history if not trail.inputs and "float" in trail.dtype]
    notes = notes_at(say("This tensor does not require a gradient."), *inputs[:3])
    return failure.finding("cut graph", cause, notes)


def _overwritten(
    failure: Failure, graph: list[graphs.Visit], visit: graphs.Visit, saved: Footprint
) -> Finding:
    recorder = failure.recorder
    layers = recorder.built_with(lambda settings: settings.get("inplace"))
    sites = recorder.writes_to(saved.buffer) or layers or list(recorder.writes)[::-1]
    facts = {"node": visit.node.name(), "shape": saved.shape}
    saving = say("{node} saves a tensor of shape {shape} here, for the backward pass.", **facts)
    notes = [Note(visit.stamp.site, saving)] if visit.stamp else []
    if not sites:
        cause = say(
            "{node} saved a tensor of shape {shape}, and something has written to it since. Run "
            "the code under %%explain to see both lines.",
            **facts,
        )
        return failure.finding("overwritten", cause, notes)
    cause = say(
        "This writes over a tensor of shape {shape} that {node} has saved for the backward pass. "
        "Make a new tensor instead, or write after backward().",
        **facts,
    )
    notes += notes_at(say("This layer writes in place."), *layers[:1])
    notes += carried_over(graph, recorder.backwards)
    return failure.finding("overwritten", cause, notes, at=sites[0])
