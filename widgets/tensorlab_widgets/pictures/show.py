"""`show`: tensors above the storages that they read."""

from typing import Any, Unpack

from tensorlab.inspection import relation
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture, take_options
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, tall_or_low
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import fact, geometry, shape_and_dtype, titled
from tensorlab_widgets.scene.shown import ShownStorage, ShownTensor
from tensorlab_widgets.scene.strip import only, strip
from tensorlab_widgets.scene.words import badge, listed, sentence, shorten, title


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
    options = take_options(named)
    for name, value in named.items():
        if isinstance(value, bool | str):
            unknown = phrase(
                "show() has no option {name}: it has live, quiz, projector and storage"
            )
            raise TypeError(say(unknown, name=repr(name)))
    if not tensors and not named:
        raise TypeError(say("show() needs a tensor to draw, as in show(x)"))
    names = caller_names(tensors, taken=named)
    picture = Show if with_storage else Values
    return picture(dict(zip(names, tensors, strict=True)) | named, **options)


class Values(Picture):
    """Tensors as values alone."""

    def __init__(self, tensors: dict[str, object], **options: Unpack[Options]) -> None:
        super().__init__(tensors, **options)
        self.redraw()

    def draw(self) -> Scene:
        panels = (column(title(t.name), grid(t), shape_and_dtype(t)) for t in self.tensors.values())
        scene = flow(*panels, gap=44)
        return scene.with_cells(Cell.masked) if self.hidden else scene

    def describe(self) -> str:
        return "\n".join(f"{t.shape_fact()}, {t.dtype}" for t in self.tensors.values())


class Show(Values):
    """The same tensors, with their geometry and their storages."""

    def draw(self) -> Scene:
        return tall_or_low(self._scene)

    def describe(self) -> str:
        if self.hidden:
            lines = [tensor.shape_fact() for tensor in self.tensors.values()]
        else:
            lines = [tensor.facts() for tensor in self.tensors.values()]
            lines += [
                say_count(
                    "{storage}: {count:,} slot",
                    "{storage}: {count:,} slots",
                    s.size,
                    storage=s.title,
                )
                for s in self._readers()
            ]
        return "\n".join([*lines, self._notice()])

    def _scene(self, low: bool) -> Scene:
        """In a low room, the panels are tried with their facts beside them, and under them."""
        notice, gap = sentence(self._notice(), 760), 8 if low else 14
        rows = (
            flow(*(self._panel(t, beside) for t in self.tensors.values()), gap=24 if low else 44)
            for beside in {False, low}
        )
        panels = min(rows, key=lambda scene: scene.height)
        if self.hidden:
            return column(panels, notice, gap=gap)
        cells = panels.cells()
        strips = (_strip(storage, readers, cells) for storage, readers in self._readers().items())
        return column(panels, column(*strips), notice, gap=gap)

    def _panel(self, tensor: ShownTensor, low: bool) -> Scene:
        facts = column(geometry(tensor, hidden=self.hidden), fact("dtype", tensor.dtype), gap=1)
        if self.hidden:
            return titled(title(tensor.name), grid(tensor).with_cells(_unplaced), facts, low=low)
        return titled(title(tensor.name, self._verdict(tensor)), grid(tensor), facts, low=low)

    def _verdict(self, tensor: ShownTensor) -> Scene:
        readers, letter = self._readers()[tensor.storage], tensor.storage.letter
        first, namesake = readers[0], next(t for t in readers if self._are_one(t, tensor))
        if namesake is not tensor:
            return badge(say("the same tensor as {name}", name=shorten(namesake.name, 16)), "view")
        if first is not tensor:
            name = shorten(first.name, 16)
            return badge(
                say("shares storage {letter} with {name}", letter=letter, name=name), "view"
            )
        if twin := self._same_bytes_as(tensor):
            return badge(say("same bytes as {name}", name=shorten(twin.name, 16)), "view")
        verdict = phrase("storage {letter}") if readers[1:] else phrase("own storage {letter}")
        return badge(say(verdict, letter=letter), "copy") if tensor.storage.number else Scene()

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
        if self.hidden and others:
            return say("Which of these share a storage? What are the strides?")
        if self.hidden:
            return say("What does its storage hold? What are the strides?")
        if not others:
            return first.how_it_reads()
        groups = self._readers().values()
        sentences = [self._sharing(group) for group in groups if len(group) > 1]
        alone = []
        for tensor in (group[0] for group in groups):
            if twin := self._same_bytes_as(tensor):
                reads = phrase("{name} reads the bytes of {other} as {dtype}.")
                sentences.append(say(reads, name=tensor.name, other=twin.name, dtype=tensor.dtype))
            elif self._is_alone(tensor):
                alone.append(tensor.name)
        if len(alone) == len(self.tensors):
            return say("Each has a storage of its own, so a write to one changes no other.")
        if alone:
            sentences.append(
                say("A write to {names} changes nothing else here.", names=listed(alone))
            )
        return " ".join(sentences)

    def _is_alone(self, tensor: ShownTensor) -> bool:
        others = (t for t in self.tensors.values() if t is not tensor)
        return not any(t.storage.buffer.meets(tensor.storage.buffer) for t in others)

    def _sharing(self, group: list[ShownTensor]) -> str:
        if len(group) > 2:
            how = phrase(
                "{names} read storage {letter}: a write shows in each one that reads that slot."
            )
        elif self._are_one(*group):
            how = phrase("{names} are two names for one tensor, so every write shows in both.")
        elif relation(*(self._originals[t.name] for t in group)) == "overlapping":
            how = phrase("{names} share storage {letter}: a write to a shared slot shows in both.")
        else:
            how = phrase(
                "{names} share storage {letter} but no slot, so a write to one leaves the other "
                "alone."
            )
        return say(how, names=listed([t.name for t in group]), letter=group[0].storage.letter)


def _unplaced(cell: Cell) -> Cell:
    """A value with no colour and no slot to say where it lives."""
    return cell._replace(fill="#e5e7eb", storage="", slot=0)


def _strip(storage: ShownStorage, readers: list[ShownTensor], cells: list[Cell]) -> Scene:
    """Slots that nothing reads are grey."""
    whole = strip(storage, keep=(cell.slot for cell in cells if cell.storage == storage.letter))
    read = [tensor.slots_read() for tensor in readers]
    return whole if None in read else only(whole, set().union(*filter(None, read)))
