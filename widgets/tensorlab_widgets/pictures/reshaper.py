"""`reshaper`: a chain of steps, a panel each, above the storages that they read."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Unpack

from tensorlab.core.reasons import UnevenHops, reason_of
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.controls import Button, Control, InputError, TextBox
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, tall_or_low
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import (
    after_arrow,
    counting_note,
    geometry,
    past_arrow,
    question,
    titled,
)
from tensorlab_widgets.scene.reasons import evidence, refusal
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.strip import only, strip
from tensorlab_widgets.scene.words import badge, sentence, title
from tensorlab_widgets.what_if.computing import REFUSALS
from tensorlab_widgets.what_if.parsing import Link, parse_chain
from tensorlab_widgets.what_if.stepping import move_for, take_step

MOST_STEPS = 10
FRAMES_PER_STEP = 12


def reshaper(x: object, steps: str = "", **options: Unpack[Options]) -> Picture:
    """Draw a chain of steps such as `"T.reshape(-1)"`, and say which of them copy.

    >>> x = np.arange(6).reshape(2, 3)
    >>> reshaper(x, "T.reshape(-1)")
    x: shape (2, 3), stride (3, 1), offset 0, int64, storage A
    x.T: shape (3, 2), stride (1, 3), offset 0, int64, storage A (view)
    x.T.reshape(-1): shape (6,), stride (1,), offset 0, int64, storage B (copy)
    No strides could give that shape, so .reshape(-1) copied 6 elements to storage B.
    """
    [name] = caller_names([x])
    return Reshaper(name, x, steps, **options)


class Chain(NamedTuple):
    """Some steps, with the first tensor and the result of each step that has been taken."""

    steps: list[Link]
    tensors: list[ShownTensor]
    error: Exception | None  # Why the next step could not be, if it was tried.

    @property
    def taken(self) -> list[Link]:
        return self.steps[: len(self.tensors) - 1]

    @property
    def left(self) -> list[str]:
        """The code of each step that has not been taken."""
        return [step.source for step in self.steps[len(self.taken) :]]

    @property
    def is_uneven(self) -> bool:
        return self.error is not None and isinstance(reason_of(self.error), UnevenHops)

    def copied_at(self, place: int) -> bool:
        """Whether tensor number `place` is on another storage than the one before it."""
        return self.tensors[place].storage is not self.tensors[place - 1].storage


class Reshaper(Picture):
    def __init__(self, name: str, x: object, steps: str, **options: Unpack[Options]) -> None:
        super().__init__({name: x}, **options)
        self._typed = ""
        self._steps: list[Link] = []
        self.redraw()
        self.operate("steps", steps)

    def controls(self) -> list[list[Control]]:
        words = {"label": say("steps"), "before": f"{self.tensor.name}."}
        box = TextBox("steps", self._type, self._typed, "T.reshape(-1)", 24, **words)
        chain = self._run(self._steps)
        buttons = [
            Button(name, partial(self._retype, chain.taken, source))
            for name, source in _suggestions(chain.tensors[-1]).items()
        ]
        undo = Button("undo", partial(self._retype, self._steps[:-1], ""), label=say("undo"))
        replay = Button("replay", lambda _: None, label=say("replay"))
        if self.hidden or not chain.is_uneven:
            return [[box, *buttons, undo, replay]]
        remedy, rest = chain.left[0].replace("view", "reshape", 1), "".join(chain.left[1:])
        label = say("Try {step}, which copies", step=remedy[1:])
        mend = Button("remedy", partial(self._retype, chain.taken, remedy + rest), label=label)
        return [[box, mend, undo]] if self.projector else [[box, *buttons, undo, replay], [mend]]

    def draw(self) -> Scene:
        return column(counting_note(self.tensor), self._scene_of(self._steps))

    def describe(self) -> str:
        chain = self._run(self._steps, self.hidden)
        lines = [chain.tensors[0].facts()]
        for place, tensor in enumerate(chain.tensors[1:], start=1):
            kind = phrase("{facts} (copy)") if chain.copied_at(place) else phrase("{facts} (view)")
            lines.append(say(kind, facts=tensor.facts()))
        if chain.error:
            lines.append(say("{step} fails: {why}", step=chain.left[0], why=chain.error))
        return "\n".join([*lines, _notice(chain)])

    def frames(self) -> Iterator[tuple[Scene, float]]:
        yield self._scene_of([]), 1
        for count in range(1, len(self._steps) + 1):
            scene = self._scene_of(self._steps[:count])
            for frame in range(FRAMES_PER_STEP):
                still_to_go = (1 + math.cos(math.pi * frame / FRAMES_PER_STEP)) / 2
                yield scene.with_cells(partial(_under_way, still_to_go)), 0.07
            yield scene, 1.5

    def _type(self, text: str) -> None:
        steps = parse_chain(text, self.tensor.name)
        if len(steps) > MOST_STEPS:
            many = phrase("That is {count} steps, and {limit} can be drawn.")
            raise InputError(say(many, count=len(steps), limit=MOST_STEPS))
        for step in steps:
            if step.name != "[]":
                move_for(step, self.tensor.library)
        self._run(steps)
        self._steps, self._typed = steps, text

    def _retype(self, kept: list[Link], added: str, _: None) -> None:
        self._type(("".join(step.source for step in kept) + added).removeprefix("."))

    def _run(self, steps: list[Link], hidden: bool = False) -> Chain:
        """In a quiz, the last step is the question, so it is not taken."""
        tensors = [self.tensor]
        for step in steps[:-1] if hidden else steps:
            try:
                tensors.append(take_step(tensors[-1], step, tensors[-1].storage.number + 1))
            except InputError:
                raise
            except REFUSALS as error:
                return Chain(steps, tensors, error)
        return Chain(steps, tensors, None)

    def _scene_of(self, steps: list[Link]) -> Scene:
        return tall_or_low(partial(self._arranged, self._run(steps, self.hidden)))

    def _arranged(self, chain: Chain, low: bool) -> Scene:
        """On a low projector the last step has the room to itself, and its reason says enough."""
        is_brief, count = low and self.projector, len(chain.tensors)
        first = max(count - (1 if chain.left else 2), 0) if is_brief else 0
        panels = [_panel(title(chain.tensors[first].name), chain.tensors[first], low)]
        with past_arrow():
            panels += [_step_panel(chain, place, low) for place in range(first + 1, count)]
        if chain.error:
            verdict = say("impossible as a view") if chain.is_uneven else ""
            panels.append(after_arrow(refusal(chain.left[0], str(chain.error), verdict)))
        elif chain.left:
            panels.append(question(chain.left[0], say("view, copy or error?")))
        top = flow(*panels, gap=16)
        if chain.steps and not chain.left:
            top = _with_slides(top, *chain.tensors[-2:])
        notice = sentence("" if is_brief and chain.error else _notice(chain), 760)
        return column(top, _storages(chain), notice, gap=6 if low else 14)


def _notice(chain: Chain) -> str:
    if chain.is_uneven:
        return say(
            "No strides can give these elements that shape. reshape would copy them instead."
        )
    if chain.error:
        return say("The chain stops at {step}, and nothing has changed.", step=chain.left[0])
    if chain.left:
        return say("What will {step} give: which shape, and which strides?", step=chain.left[0])
    if not chain.steps:
        return say("Type a step, or press a button to add one.")
    return _about_last_step(chain)


def _about_last_step(chain: Chain) -> str:
    (before, last), step = chain.tensors[-2:], chain.steps[-1]
    facts = {"step": step.source, "letter": last.storage.letter}
    copies = [step for place, step in enumerate(chain.steps, 1) if chain.copied_at(place)]
    if chain.copied_at(len(chain.steps)) and step.name == "reshape":
        return say(
            "No strides could give that shape, so {step} copied {count:,} elements to storage "
            "{letter}.",
            count=last.numel,
            **facts,
        )
    if chain.copied_at(len(chain.steps)):
        return say_count(
            "{step} copied {count:,} element to storage {letter}.",
            "{step} copied {count:,} elements to storage {letter}.",
            last.numel,
            **facts,
        )
    if last.geometry == before.geometry:
        same = phrase(
            "{step} had nothing to do: the geometry is the same, and so is storage {letter}."
        )
        return say(same, **facts)
    if copies:
        later = phrase("{copy} made storage {letter}. Then {step} changed only the geometry.")
        return say(later, copy=copies[-1].source, **facts)
    return say("{step} changed only the geometry. Nothing moved in storage {letter}.", **facts)


def _step_panel(chain: Chain, place: int, low: bool) -> Scene:
    tensor = chain.tensors[place]
    verdict = badge(say("copy"), "copy") if chain.copied_at(place) else badge(say("view"), "view")
    return after_arrow(_panel(title(chain.steps[place - 1].source, verdict), tensor, low))


def _panel(heading: Scene, tensor: ShownTensor, low: bool) -> Scene:
    return titled(heading, grid(tensor), geometry(tensor), low=low)


def _storages(chain: Chain) -> Scene:
    """Each storage once, grey where the last tensor on it does not read, and why a step failed."""
    last_readers = {tensor.storage.number: tensor for tensor in chain.tensors}
    strips = []
    for tensor in last_readers.values():
        read = tensor.slots_read()
        strips.append(only(strip(tensor.storage, keep=read or ()), read))
    if chain.error:
        why = evidence(reason_of(chain.error), chain.tensors[-1:])
        strips[len(strips) - chain.is_uneven :] = [why]  # Hops are drawn over the last strip.
    return column(*strips)


def _with_slides(scene: Scene, before: ShownTensor, after: ShownTensor) -> Scene:
    """Each cell of the last panel moves in from where its element was in the one before."""
    places = {cell.slot: cell for cell in scene.cells() if cell.owner == before.name}
    is_copy = after.storage is not before.storage

    def sliding(cell: Cell) -> Cell:
        if cell.owner != after.name:
            return cell
        origin = places.get(after.storage.source_slot(cell.slot) if is_copy else cell.slot)
        return cell._replace(slide=(origin.x - cell.x, origin.y - cell.y)) if origin else cell

    return scene.with_cells(sliding)


def _under_way(still_to_go: float, cell: Cell) -> Cell:
    across, down = cell.slide or (0, 0)
    return cell._replace(x=cell.x + across * still_to_go, y=cell.y + down * still_to_go)


def _suggestions(tensor: ShownTensor) -> dict[str, str]:
    """What each button would add to the chain."""
    rows = next((rows for rows in range(2, 12) if tensor.numel % rows == 0), 1)
    shape = (rows, tensor.numel // rows)
    sizes = "-1" if shape == tensor.shape else f"{shape[0]}, {shape[1]}"
    order = ", ".join(str((dim - 1) % tensor.ndim) for dim in range(tensor.ndim))
    return {
        "view": f".view({sizes})",
        "reshape": f".reshape({sizes})",
        "permute": f".permute({order or '()'})",
        "contiguous": ".contiguous()",
    }
