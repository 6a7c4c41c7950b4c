"""`graph`: the backward graph, with the tensors that it has saved and their versions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack

from tensorlab.inspection.memory.libraries import footprint, is_tensor
from tensorlab.inspection.observing.graphs import Kept, inputs_of, leaf_of, memory_of
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.controls import Control, Slider
from tensorlab_widgets.naming import caller_names, caller_variables
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.pictures.graph.flowchart import (
    Stage,
    flowchart,
    glimpse,
    node_box,
    room_beside,
)
from tensorlab_widgets.scene.folding import Line, drawn, fold
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, within
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.shown import ShownTensor, shown
from tensorlab_widgets.scene.words import badge, label, sentence, shorten, title

MOST_NODES = 14  # drawn
NODES_WHEN_FOLDED = 9
MOST_SAVED = 4  # drawn beside one node


def graph(loss: object, **options: Unpack[Options]) -> Picture:
    """Draw the way back from `loss` to the leaves, and what each step has saved for it.

    >>> x = torch.ones(3, requires_grad=True)
    >>> y = x.exp()
    >>> loss = y.sum()
    >>> _ = y.add_(1)
    >>> graph(loss)
    loss has a graph of 3 nodes: x (leaf), ExpBackward0, SumBackward0
    ExpBackward0 saved a tensor at version 0, and a write has made it version 1. backward() will...
    """
    [name] = caller_names([loss])
    return Graph(name, loss, caller_variables(), **options)


class Graph(Picture):
    def __init__(
        self, name: str, loss: Any, variables: Mapping[str, object], **options: Unpack[Options]
    ) -> None:
        super().__init__({name: loss}, **options)
        self._name, self._loss = name, loss
        named = {**_tensors_among(variables), name: loss}
        tracked_last = sorted(named, key=lambda name: getattr(named[name], "requires_grad", False))
        self._names = {_identity(named[name]): name for name in tracked_last}
        made = {_grad_fn(tensor): name for name, tensor in named.items()}
        self._storage_numbers: dict[str, int] = {}
        self._nodes: list[Any] = []
        self._focus: int | None = None
        self._survey()
        # Only this graph's nodes are kept, or the picture would keep every other graph alive.
        self._made_by = {node: made[node] for node in self._nodes if node in made}
        self.redraw()

    def redraw(self) -> None:
        if self._surveyed is not self.tensors:
            self._survey()
        super().redraw()

    def controls(self) -> list[list[Control]]:
        count = len(self._nodes)
        if count <= MOST_NODES:
            return []
        number = self._centre() + 1
        caption = say("around node {number:,} of {count:,}", number=number, count=count)
        words = {"label": say("node"), "before": say("unfold"), "after": caption}
        return [[Slider("node", self._unfold, number, 1, count, **words)]]

    def draw(self) -> Scene:
        ending = sentence(self._verdict(), 760, colour="error" if self._faults() else "muted")
        if not self._nodes:
            loss = self.tensors[self._name]
            return column(title(self._name, badge(say("no graph"))), glimpse(loss), ending)
        line = self._line()
        tensors = self._shown(drawn(line))
        with within(room_beside()):
            stages = [
                _gap(line, place) if position is None else self._stage(position, tensors)
                for place, position in enumerate(line)
            ]
        places = _places(line)
        edges = {(places[a], places[b]) for a, b in self._edges if places[a] != places[b]}
        key = sentence(say("Gradients flow up the arrows, from the result to the leaves."))
        return column(key, flowchart(stages, edges), ending, gap=14)

    def describe(self) -> str:
        if not self._nodes:
            return self._verdict()
        names = ("…" if position is None else self._title(position) for position in self._line())
        summary = say_count(
            "{name} has a graph of {count:,} node: {nodes}",
            "{name} has a graph of {count:,} nodes: {nodes}",
            len(self._nodes),
            name=self._name,
            nodes=", ".join(names),
        )
        return f"{summary}\n{self._verdict()}"

    def _survey(self) -> None:
        """Take stock once for each look at the tensors, so that a frozen picture stays frozen."""
        self._surveyed, root = self.tensors, _grad_fn(self._loss)
        if root is not None and root not in self._nodes[-1:]:
            self._nodes = _in_forward_order(root)
            at = {node: position for position, node in enumerate(self._nodes)}
            self._edges = [(at[node], at[source]) for node in at for source in inputs_of(node)]
        self._is_leaf = bool(getattr(self._loss, "requires_grad", False))
        self._memories = [memory_of(node) for node in self._nodes]
        self._grads = [getattr(leaf_of(node), "grad", None) for node in self._nodes]
        self._seen: dict[tuple[int, ...], dict[str, ShownTensor]] = {}

    def _unfold(self, number: int) -> None:
        self._focus = number - 1

    def _faults(self) -> dict[int, Kept]:
        """What has been overwritten, by the position of its node. A quiz keeps that to itself."""
        memories = () if self.hidden else enumerate(self._memories)
        return {position: memory.overwritten for position, memory in memories if memory.overwritten}

    def _centre(self) -> int:
        last = len(self._nodes) - 1
        return max(self._faults(), default=last) if self._focus is None else min(self._focus, last)

    def _line(self) -> Line:
        count, centre = len(self._nodes), self._centre()
        room = count if count <= MOST_NODES else NODES_WHEN_FOLDED
        return fold(count, room, keep=[centre, centre - 1, centre + 1])

    def _was_given(self, cell: Cell) -> bool:
        return True  # Every cell here is on a storage of the user's.

    def _shown(self, positions: list[int]) -> dict[str, ShownTensor]:
        """The leaves, gradients and saved tensors of these nodes. Each keeps its ramp for good."""
        if tuple(positions) in self._seen:
            return self._seen[tuple(positions)]
        held = {}
        for position in positions:
            held[f"{position} leaf"] = leaf_of(self._nodes[position])
            held[f"{position} grad"] = self._grads[position]
            for place, saved in enumerate(self._memories[position].saved[:MOST_SAVED]):
                held[f"{position} saved {place}"] = saved.tensor
        tensors = shown({k: x for k, x in held.items() if is_tensor(x)}, frozen=not self.live)
        numbers, storages = self._storage_numbers, {}
        for key, tensor in tensors.items():
            if tensor.storage not in storages:
                number = numbers.setdefault(key, len(numbers))
                storages[tensor.storage] = replace(tensor.storage, number=number)
            name = self._names.get(_identity(held[key]), "")
            tensors[key] = replace(tensor, name=name, storage=storages[tensor.storage])
        return self._seen.setdefault(tuple(positions), tensors)

    def _title(self, position: int) -> str:
        node = self._nodes[position]
        if leaf_of(node) is None:
            return type(node).__name__
        return say("{name} (leaf)", name=self._leaf_name(node))

    def _leaf_name(self, node: Any) -> str:
        leaf = leaf_of(node)
        return (is_tensor(leaf) and self._names.get(_identity(leaf))) or say("unnamed")

    def _stage(self, position: int, tensors: dict[str, ShownTensor]) -> Stage:
        node, memory = self._nodes[position], self._memories[position]
        if leaf_of(node) is not None:
            return self._leaf_stage(position, tensors)
        made = say("made {name}", name=self._made_by[node]) if node in self._made_by else ""
        is_faulty = memory.overwritten and not self.hidden
        box = node_box(self._title(position), made, "error" if is_faulty else "plain")
        if self.hidden:
            return Stage(box, sentence(say("saves what?")))
        if memory.is_released:
            return Stage(box, badge(say("saved values released by backward()"), "copy"))
        kept = [
            _saved(saved, tensors.get(f"{position} saved {place}"))
            for place, saved in enumerate(memory.saved[:MOST_SAVED])
        ]
        if more := len(memory.saved) - len(kept):
            kept.append(sentence(say("and {count} more", count=more)))
        beside = flow(*kept, gap=24, width=600) if kept else sentence(say("saves no tensor"))
        return Stage(box, beside)

    def _leaf_stage(self, position: int, tensors: dict[str, ShownTensor]) -> Stage:
        name = self._leaf_name(self._nodes[position])
        leaf, grad = tensors.get(f"{position} leaf"), tensors.get(f"{position} grad")
        parts = [_captioned(replace(leaf, name=name), name)] if leaf else []
        if not self.hidden:
            gradient = f"{name}.grad"
            held = grad and _captioned(replace(grad, name=gradient), gradient)
            is_none = self._grads[position] is None
            missing = phrase("{name} is None") if is_none else phrase("{name} is sparse")
            parts.append(held or sentence(say(missing, name=gradient)))
        return Stage(node_box(name, say("leaf"), "view"), flow(*parts, gap=24, width=600))

    def _verdict(self) -> str:
        if not self._nodes:
            leaf = phrase("{name} is a leaf: no operation made it, so its graph ends here.")
            other = phrase("{name} does not require a gradient, so nothing was recorded for it.")
            return say(leaf if self._is_leaf else other, name=self._name)
        if self.hidden:
            return say("Which steps have to save a tensor? Will backward() work?")
        if faults := self._faults():
            position, saved = faults.popitem()  # the last, which backward() comes to first
            return say(
                "{node} saved a tensor at version {then}, and a write has made it version {now}. "
                "backward() will fail there, because the value that it needs is gone.",
                node=self._title(position),
                then=saved.version_saved,
                now=saved.version_now,
            )
        if any(memory.is_released for memory in self._memories):
            return say("backward() has released the saved values, so a second one will fail.")
        return say(
            "No saved tensor has been overwritten. Saving copies nothing: it notes a version."
        )


def _in_forward_order(root: Any) -> list[Any]:
    """Each node once, after all its inputs. A loop, since a chain can be too long to recurse."""

    def waiting(node: Any) -> Iterator[Any]:
        """Deep ones first, so that a leaf comes just before the node that uses it."""
        return iter(sorted(inputs_of(node), key=lambda source: leaf_of(source) is not None))

    order, seen, path = [], {root}, [(root, waiting(root))]
    while path:
        source = next((source for source in path[-1][1] if source not in seen), None)
        if source is None:
            order.append(path.pop()[0])
        else:
            seen.add(source)
            path.append((source, waiting(source)))
    return order


def _tensors_among(variables: Mapping[str, Any]) -> dict[str, Any]:
    """The caller's tensors by name, and the parameters of its models."""
    found = {}
    for name, value in variables.items():
        if is_tensor(value):
            found[name] = value
        elif hasattr(type(value), "named_parameters"):
            found |= {f"{name}.{part}": x for part, x in value.named_parameters() if is_tensor(x)}
    return found


def _identity(tensor: Any) -> object:
    """A saved tensor is a twin of the user's: another object that reads the same bytes."""
    place = footprint(tensor)
    return place.buffer, place.address, place.shape, place.byte_strides


def _grad_fn(tensor: Any) -> Any:
    try:
        return getattr(tensor, "grad_fn", None)
    except RuntimeError:  # Some views lose their history when their base is written to.
        return None


def _places(line: Line) -> list[int]:
    """For every node, the place at which it is drawn, or that of the gap that hides it."""
    places: list[int] = []
    for place, position in enumerate(line):
        if position is not None:
            places += [place - 1] * (position - len(places)) + [place]
    return places


def _gap(line: Line, place: int) -> Stage:
    before, after = line[place - 1], line[place + 1]
    assert before is not None
    assert after is not None
    more = say_count("{count:,} more node", "{count:,} more nodes", after - before - 1)
    return Stage(node_box("⋮", more, None), Scene())


def _saved(saved: Kept, tensor: ShownTensor | None) -> Scene:
    if tensor is None:
        return sentence(say("saves {name}, in a form that cannot be drawn", name=saved.name))
    name = tensor.name or saved.name
    caption = say("saves {name}", name=name) if tensor.name else say("saves its {name}", name=name)
    state = badge(say("version {now}", now=saved.version_now))
    if saved.is_overwritten:
        versions = {"then": saved.version_saved, "now": saved.version_now}
        state = badge(say("overwritten: version {then} → {now}", **versions), "error")
    return _captioned(replace(tensor, name=name), caption, state)


def _captioned(tensor: ShownTensor, caption: str, *badges: Scene) -> Scene:
    heading = flow(pad(label(shorten(caption, 32)), 0, 2), *badges, gap=8)
    return column(heading, glimpse(tensor), gap=2)
