"""`reshaper`: a chain of steps, a panel each, above the storages that they read."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Unpack

from tensorlab.inspection.reasons import UnevenHops, why_no_view
from tensorlab_widgets.controls import Button, Control, InputError, TextBox
from tensorlab_widgets.moves import check_spelling, new_shape, take_step
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.parsing import Step, parse_chain
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import after_arrow, counting_note, geometry, panel, question
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.strip import Hop, only, strip
from tensorlab_widgets.scene.words import badge, counted, sentence, signed, title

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


class Failure(NamedTuple):
    """The step that ended a chain. An impossible view has hops to show for it."""

    step: Step
    reason: str
    uneven: UnevenHops | None


class Chain(NamedTuple):
    """The first tensor and each result, with the steps that made them."""

    tensors: list[ShownTensor]
    steps: list[Step]
    failure: Failure | None

    def copied_at(self, place: int) -> bool:
        """Whether tensor number `place` is on another storage than the one before it."""
        return self.tensors[place].storage is not self.tensors[place - 1].storage


class Reshaper(Picture):
    def __init__(self, name: str, x: object, steps: str, **options: Unpack[Options]) -> None:
        super().__init__({name: x}, **options)
        self._name, self._typed = name, ""
        self._steps: list[Step] = []
        self.redraw()
        self.operate("steps", steps)

    def controls(self) -> list[list[Control]]:
        box = TextBox("steps", self._type, self._typed, "T.reshape(-1)", before=f"{self._name}.")
        chain = self._run(self._steps)
        buttons = [
            Button(name, partial(self._retype, chain.steps, source))
            for name, source in _suggestions(chain.tensors[-1]).items()
        ]
        undo = Button("undo", partial(self._retype, self._steps[:-1], ""))
        lines: list[list[Control]] = [[box, *buttons, undo, Button("replay", lambda _: None)]]
        if chain.failure and chain.failure.uneven and not self.hidden:
            remedy = chain.failure.step.source.replace("view", "reshape", 1)
            rest = "".join(step.source for step in self._steps[len(chain.steps) + 1 :])
            mend = partial(self._retype, chain.steps, remedy + rest)
            lines.append([Button(f"Try {remedy[1:]}, which copies", mend)])
        return lines

    def draw(self) -> Scene:
        return column(counting_note(self.tensors[self._name]), self._scene_of(self._steps))

    def describe(self) -> str:
        chain = self._run(self._known(self._steps))
        lines = [chain.tensors[0].facts()]
        for place, tensor in enumerate(chain.tensors[1:], start=1):
            lines.append(f"{tensor.facts()} ({'copy' if chain.copied_at(place) else 'view'})")
        if chain.failure:
            lines.append(f"{chain.failure.step.source} fails: {chain.failure.reason}")
        return "\n".join([*lines, self._notice(chain, self._steps)])

    def frames(self) -> Iterator[tuple[Scene, float]]:
        yield self._scene_of([]), 1
        for count in range(1, len(self._steps) + 1):
            scene = self._scene_of(self._steps[:count])
            for frame in range(FRAMES_PER_STEP):
                still_to_go = (1 + math.cos(math.pi * frame / FRAMES_PER_STEP)) / 2
                yield scene.with_cells(partial(_under_way, still_to_go)), 0.07
            yield scene, 1.5

    def _type(self, text: str) -> None:
        steps = parse_chain(text, self._name)
        if len(steps) > MOST_STEPS:
            raise InputError(f"That is {len(steps)} steps, and {MOST_STEPS} can be drawn.")
        for step in steps:
            check_spelling(step, self.tensors[self._name].library)
        self._run(steps)
        self._steps, self._typed, self.hidden = steps, text, self.quiz

    def _retype(self, kept: list[Step], added: str, _: None) -> None:
        self._type(("".join(step.source for step in kept) + added).removeprefix("."))

    def _known(self, steps: list[Step]) -> list[Step]:
        """In a quiz, the last step is the question."""
        return steps[:-1] if self.hidden else steps

    def _run(self, steps: list[Step]) -> Chain:
        tensors = [self.tensors[self._name]]
        for place, step in enumerate(steps):
            try:
                tensors.append(take_step(tensors[-1], step, tensors[-1].storage.number + 1))
            except InputError:
                raise
            except (IndexError, RuntimeError, TypeError, ValueError) as error:
                return Chain(tensors, steps[:place], _failure(tensors[-1], step, error))
        return Chain(tensors, steps, None)

    def _scene_of(self, steps: list[Step]) -> Scene:
        chain = self._run(self._known(steps))
        panels = [panel(chain.tensors[0])]
        panels += [_step_panel(chain, place) for place in range(1, len(chain.tensors))]
        if chain.failure:
            panels.append(_failure_panel(chain.failure))
        elif self.hidden and steps:
            panels.append(question(steps[-1].source, "view, copy or error?"))
        top = flow(*panels, gap=16)
        if chain.steps and chain.steps == steps:
            top = _with_slides(top, *chain.tensors[-2:])
        return column(top, _storages(chain), sentence(self._notice(chain, steps), 760), gap=14)

    def _notice(self, chain: Chain, steps: list[Step]) -> str:
        last = chain.tensors[-1]
        here = f"storage {last.storage.letter}"
        if chain.failure and chain.failure.uneven:
            return "No strides can give these elements that shape. reshape would copy them instead."
        if chain.failure:
            return f"The chain stops at {chain.failure.step.source}, and nothing has changed."
        if not steps:
            return "Type a step, or press a button to add one."
        if self.hidden:
            return f"What will {steps[-1].source} give: which shape, and which strides?"
        source, before = steps[-1].source, chain.tensors[-2]
        if chain.copied_at(len(steps)):
            copied = f"{source} copied {counted(last.numel, 'element')} to {here}."
            if steps[-1].name != "reshape":
                return copied
            return f"No strides could give that shape, so {copied}"
        if last.geometry == before.geometry:
            return f"{source} had nothing to do: the geometry is the same, and so is {here}."
        if copies := [step for place, step in enumerate(steps, 1) if chain.copied_at(place)]:
            return f"{copies[-1].source} made {here}. Then {source} changed only the geometry."
        return f"{source} changed only the geometry. Nothing moved in {here}."


def _failure(tensor: ShownTensor, step: Step, error: Exception) -> Failure:
    if step.name == "view" and "not compatible" in str(error):
        reason = why_no_view(tensor, new_shape(tensor.geometry, step.args or ()))
        if isinstance(reason, UnevenHops):
            return Failure(step, str(reason), reason)
    return Failure(step, str(error), None)


def _step_panel(chain: Chain, place: int) -> Scene:
    tensor = chain.tensors[place]
    verdict = badge("copy", "copy") if chain.copied_at(place) else badge("view", "view")
    heading = title(chain.steps[place - 1].source, verdict)
    return after_arrow(column(heading, grid(tensor, width=845), geometry(tensor)))


def _failure_panel(failure: Failure) -> Scene:
    verdict = badge("impossible as a view" if failure.uneven else "error", "error")
    reason = sentence(failure.reason, 340, colour="ink")
    return after_arrow(column(title(failure.step.source, verdict), reason, gap=22))


def _storages(chain: Chain) -> Scene:
    """Each storage once, grey where the last tensor on it does not read."""
    last_readers = {tensor.storage.number: tensor for tensor in chain.tensors}
    strips = []
    for tensor in last_readers.values():
        read = tensor.slots_read()
        hops = _uneven_hops(chain) if tensor is chain.tensors[-1] else []
        strips.append(only(strip(tensor.storage, keep=read or (), hops=hops), read))
    return column(*strips)


def _uneven_hops(chain: Chain) -> list[Hop]:
    if not (chain.failure and chain.failure.uneven):
        return []
    *even, odd = chain.failure.uneven.witness.steps
    hops = [Hop(start, end, "ink", signed(end - start)) for start, end in even]
    return [*hops, Hop(*odd, "error", f"{signed(odd[1] - odd[0])}, not {hops[0].text}")]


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
