"""`show`: tensors above the storages that they read."""

from typing import Any, Unpack

from tensorlab.inspection import relation
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import panel, shape_and_dtype
from tensorlab_widgets.scene.shown import ShownStorage, ShownTensor
from tensorlab_widgets.scene.strip import only, strip
from tensorlab_widgets.scene.words import (
    Tone,
    badge,
    code,
    counted,
    listed,
    sentence,
    shorten,
    title,
)


def show(*tensors: object, **named: Any) -> Picture:
    """Draw tensors above the storages that they read, one strip for each storage.

    A keyword names a tensor, unless it is `live`, `quiz` or `projector` set to True or False.
    `storage=False` draws the values alone, for a reader who has not met storages yet.

    >>> x = np.arange(6).reshape(2, 3)
    >>> show(x, t=x.T)
    x: shape (2, 3), stride (3, 1), offset 0, int64, storage A
    t: shape (3, 2), stride (1, 3), offset 0, int64, storage A
    storage A: 6 slots
    x and t share storage A: a write to a shared slot shows in both.
    """
    with_storage = named.pop("storage") if isinstance(named.get("storage"), bool) else True
    options = {
        option: named.pop(option)
        for option in Options.__annotations__
        if isinstance(named.get(option), bool)
    }
    for name, value in named.items():
        if isinstance(value, bool | str):
            known = "live, quiz, projector and storage"
            raise TypeError(f"show() has no option {name!r}: it has {known}")
    if not tensors and not named:
        raise TypeError("show() needs a tensor to draw, as in show(x)")
    names = caller_names(tensors, taken=named)
    picture = Show if with_storage else Values
    return picture(dict(zip(names, tensors, strict=True)) | named, **options)


class Values(Picture):
    def __init__(self, tensors: dict[str, object], **options: Unpack[Options]) -> None:
        super().__init__(tensors, **options)
        self.redraw()

    def draw(self) -> Scene:
        panels = (column(title(t.name), grid(t), shape_and_dtype(t)) for t in self.tensors.values())
        scene = flow(*panels, gap=44)
        return scene.with_cells(Cell.masked) if self.hidden else scene

    def describe(self) -> str:
        return "\n".join(f"{t.name}: shape {t.shape}, {t.dtype}" for t in self.tensors.values())


class Show(Picture):
    def __init__(self, tensors: dict[str, object], **options: Unpack[Options]) -> None:
        super().__init__(tensors, **options)
        self.redraw()

    def draw(self) -> Scene:
        panels = flow(*map(self._panel, self.tensors.values()), gap=44)
        if self.hidden:
            return column(panels, sentence(self._notice()), gap=14)
        cells = panels.cells()
        strips = (_strip(storage, readers, cells) for storage, readers in self._readers().items())
        return column(panels, column(*strips), sentence(self._notice(), 760), gap=14)

    def describe(self) -> str:
        if self.hidden:
            lines = [f"{name}: shape {tensor.shape}" for name, tensor in self.tensors.items()]
        else:
            lines = [tensor.facts() for tensor in self.tensors.values()]
            lines += [f"storage {s.letter}: {counted(s.size, 'slot')}" for s in self._readers()]
        return "\n".join([*lines, self._notice()])

    def _panel(self, tensor: ShownTensor) -> Scene:
        verdict = self._verdict(tensor)
        body = panel(tensor, *([badge(*verdict)] if verdict else []), hidden=self.hidden)
        return column(body, code(f"dtype  {tensor.dtype}", colour="muted"), gap=1)

    def _verdict(self, tensor: ShownTensor) -> tuple[str, Tone] | None:
        readers = self._readers()[tensor.storage]
        first, namesake = readers[0], next(t for t in readers if self._are_one(t, tensor))
        if namesake is not tensor:
            return f"the same tensor as {shorten(namesake.name, 16)}", "view"
        if first is not tensor:
            return f"shares storage {tensor.storage.letter} with {shorten(first.name, 16)}", "view"
        if twin := self._same_bytes_as(tensor):
            return f"same bytes as {shorten(twin.name, 16)}", "view"
        verdict = f"{'' if len(readers) > 1 else 'own '}storage {tensor.storage.letter}"
        return (verdict, "copy") if tensor.storage.number else None

    def _are_one(self, a: ShownTensor, b: ShownTensor) -> bool:
        return self._originals[a.name] is self._originals[b.name]

    def _same_bytes_as(self, tensor: ShownTensor) -> ShownTensor | None:
        """An earlier tensor that cuts the same memory into slots of another dtype."""
        earlier = (t for t in self.tensors.values() if t.storage.number < tensor.storage.number)
        return next((t for t in earlier if t.storage.buffer.meets(tensor.storage.buffer)), None)

    def _readers(self) -> dict[ShownStorage, list[ShownTensor]]:
        readers: dict[ShownStorage, list[ShownTensor]] = {}
        for tensor in self.tensors.values():
            readers.setdefault(tensor.storage, []).append(tensor)
        return readers

    def _notice(self) -> str:
        """The one thing to notice."""
        first, *others = self.tensors.values()
        if self.hidden:
            question = (
                "Which of these share a storage?" if others else "What does its storage hold?"
            )
            return f"{question} What are the strides?"
        if not others:
            return first.how_it_reads()
        groups = self._readers().values()
        sentences = [self._sharing(group) for group in groups if len(group) > 1]
        alone = []
        for tensor in (group[0] for group in groups):
            if twin := self._same_bytes_as(tensor):
                sentences.append(f"{tensor.name} reads the bytes of {twin.name} as {tensor.dtype}.")
            elif self._is_alone(tensor):
                alone.append(tensor.name)
        if len(alone) == len(self.tensors):
            return "Each has a storage of its own, so a write to one changes no other."
        if alone:
            sentences.append(f"A write to {listed(alone)} changes nothing else here.")
        return " ".join(sentences)

    def _is_alone(self, tensor: ShownTensor) -> bool:
        others = (t for t in self.tensors.values() if t is not tensor)
        return not any(t.storage.buffer.meets(tensor.storage.buffer) for t in others)

    def _sharing(self, group: list[ShownTensor]) -> str:
        names, storage = listed([t.name for t in group]), f"storage {group[0].storage.letter}"
        if len(group) > 2:
            return f"{names} read {storage}: a write shows in each one that reads that slot."
        if self._are_one(*group):
            return f"{names} are two names for one tensor, so every write shows in both."
        if relation(*(self._originals[t.name] for t in group)) == "overlapping":
            return f"{names} share {storage}: a write to a shared slot shows in both."
        return f"{names} share {storage} but no slot, so a write to one leaves the other alone."


def _strip(storage: ShownStorage, readers: list[ShownTensor], cells: list[Cell]) -> Scene:
    """Slots that nothing reads are grey."""
    whole = strip(storage, keep=(cell.slot for cell in cells if cell.storage == storage.letter))
    read: set[int] = set()
    for tensor in readers:
        slots = tensor.slots_read()
        if slots is None:
            return whole
        read |= slots
    return only(whole, read)
