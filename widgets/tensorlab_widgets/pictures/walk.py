"""`walk`: element by element, the address formula filled in and the hop in storage."""

from collections.abc import Iterator
from functools import partial
from typing import Unpack

from tensorlab.core.geometry import Index
from tensorlab.language import phrase, say
from tensorlab_widgets.controls import Control, Pointer, element_player, no_such_element
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room, row
from tensorlab_widgets.scene.marks import Cell, Span
from tensorlab_widgets.scene.panel import geometry
from tensorlab_widgets.scene.shown import LONGEST_SURVEY, ShownTensor, ravel, unravel
from tensorlab_widgets.scene.strip import Hop, only, strip
from tensorlab_widgets.scene.words import code, sentence, signed, title

TRAIL = 12  # hops drawn: enough for the whole of a 3×4 matrix
PREVIEW = 6  # hops drawn before the first step
MOST_FRAMES = 64
INDEX_LETTERS = "ijklmnpq"
HOP_LABELS = "{hop}", phrase("next row {hop}"), phrase("next block {hop}")


def walk(x: object, element: int = 1, **options: Unpack[Options]) -> Picture:
    """Visit the elements of `x` in reading order. `element`, from 1, is where to begin.

    >>> x = np.arange(12).reshape(3, 4)
    >>> walk(x.T, element=5)
    x.T: shape (4, 3), stride (1, 4), offset 0, int64, storage A
    element 5 of 12: x.T[1, 1] is in slot 0 + 1×1 + 1×4 = 5
    Read in order, x.T jumps around in its storage: it is not contiguous.
    """
    [name] = caller_names([x])
    return Walk(name, x, element, **options)


class Walk(Picture):
    def __init__(self, name: str, x: object, element: int, **options: Unpack[Options]) -> None:
        super().__init__({name: x}, **options)
        last = max(self.tensor.numel, 1)
        if element not in range(1, last + 1):
            raise no_such_element(element, last)
        self._visited = int(element)
        self.redraw()

    @property
    def element(self) -> int:
        return min(self._visited, self.tensor.numel)  # It may have been resized since.

    def controls(self) -> list[list[Control]]:
        count = self.tensor.numel
        if count == 0:
            return []
        player = element_player(partial(setattr, self, "_visited"), self.element, count)
        return [[player, Pointer("pick", self._pick)]]

    def draw(self) -> Scene:
        return self._scene_at(self.element)

    def describe(self) -> str:
        tensor = self.tensor
        if tensor.numel == 0:
            return f"{tensor.facts()}\n{tensor.how_it_reads()}"
        index = unravel(self.element - 1, tensor.shape)
        where = {"element": self.element, "count": tensor.numel, "name": tensor.element_name(index)}
        if self.hidden:
            asked = say("element {element} of {count}: {name} is in which slot?", **where)
            return f"{tensor.facts()}\n{asked}"
        terms = " + ".join(number for _, number, _ in _terms(tensor, index))
        slot = f"{terms} = {tensor.slot(index) + tensor.storage.first_index}"
        found = say("element {element} of {count}: {name} is in slot {slot}", slot=slot, **where)
        return f"{tensor.facts()}\n{found}\n{tensor.how_it_reads()}"

    def frames(self) -> Iterator[tuple[Scene, float]]:
        for element in range(1, min(max(self.tensor.numel, 1), MOST_FRAMES) + 1):
            yield self._scene_at(element), 0.7

    def _pick(self, corners: list[Index]) -> None:
        self._visited = ravel(corners[-1], self.tensor.shape) + 1

    def _scene_at(self, element: int) -> Scene:
        tensor = self.tensor
        if tensor.numel == 0:
            top = column(title(tensor.name), grid(tensor), geometry(tensor))
            return column(top, strip(tensor.storage), sentence(tensor.how_it_reads()), gap=14)
        index = unravel(element - 1, tensor.shape)
        cells = grid(tensor, keep=[index]).with_cells(lambda cell: self._in_grid(cell, index))
        facts, formula = geometry(tensor), _formula(tensor, index, self.hidden)
        question = say("Which slot holds {name}?", name=tensor.element_name(index))
        notice = sentence(question if self.hidden else tensor.how_it_reads(), 760)
        left, slots = column(title(tensor.name), cells, gap=4), self._storage_at(element)
        beside = row(left, pad(column(facts, formula, gap=10), 0, 3), gap=40)
        top = beside if beside.width <= room().width else flow(left, facts, formula, gap=24)
        return column(top, slots, notice, gap=8)

    def _in_grid(self, cell: Cell, current: Index) -> Cell:
        if cell.at == current:
            cell = (cell.masked() if self.hidden else cell)._replace(ring="ink")
        elif cell.at > current and any(current):
            cell = cell.faded()
        return cell._replace(action="pick")

    def _storage_at(self, element: int) -> Scene:
        tensor = self.tensor
        draw = partial(strip, tensor.storage, lanes=min(tensor.ndim, 2), budget=100)
        if self.hidden:  # A trail would point at the answer.
            return draw()
        current = tensor.slot(unravel(element - 1, tensor.shape))
        if element == 1:  # Before the first step, show the way ahead.
            hops = _hops(tensor, range(1, min(tensor.numel, PREVIEW + 1)))
        else:
            hops = _hops(tensor, range(max(element - TRAIL, 1), element)[::-1])
        slots = draw(keep=[current], hops=hops)
        if 1 < element <= LONGEST_SURVEY:
            slots = only(slots, {tensor.slot(unravel(n, tensor.shape)) for n in range(element)})
        return slots.with_cells(lambda c: c._replace(ring="ink") if c.slot == current else c)


def _hops(tensor: ShownTensor, arrivals: range) -> list[Hop]:
    """The hops that arrive at these positions. The first is bold; one of each kind is labelled."""
    hops: list[Hop] = []
    labelled = set()
    for position in arrivals:
        before, after = unravel(position - 1, tensor.shape), unravel(position, tensor.shape)
        dim = next(dim for dim in range(tensor.ndim) if before[dim] != after[dim])
        start, end = tensor.slot(before), tensor.slot(after)
        kind = HOP_LABELS[min(tensor.ndim - dim, len(HOP_LABELS)) - 1]
        text = "" if dim in labelled else say(kind, hop=signed(end - start))
        labelled.add(dim)
        hops.append(Hop(start, end, tensor.colours[dim], text, faint=bool(hops)))
    return hops


def _terms(tensor: ShownTensor, index: Index) -> list[tuple[str, str, str]]:
    """Each term of the address formula: in symbols, in numbers, and its colour."""
    terms = [(say("offset"), str(tensor.offset + tensor.storage.first_index), "ink")]
    for dim, (i, stride) in enumerate(zip(index, tensor.strides, strict=True)):
        letter = INDEX_LETTERS[dim] if tensor.ndim <= len(INDEX_LETTERS) else f"i{dim}"
        symbol, number = (f"({letter}−1)", f"({i + 1}−1)") if tensor.first_index else (letter, i)
        hop = f"({signed(stride)})" if stride < 0 else stride
        symbols = f"{symbol}×{say('stride')}[{dim + tensor.first_index}]"
        terms.append((symbols, f"{number}×{hop}", tensor.colours[dim]))
    return terms


def _formula(tensor: ShownTensor, index: Index, hidden: bool) -> Scene:
    """Each term in symbols, above the same in numbers. A long sum wraps between terms."""
    terms = [code(say("slot"), colour="muted", size=14)]
    for place, (symbol, number, colour) in enumerate(_terms(tensor, index)):
        sign = Span("+ " if place else "= ", "muted")
        texts = symbol, "?" if hidden else number
        terms.append(column(*(code(sign, text, colour=colour, size=14) for text in texts), gap=4))
    slot = "?" if hidden else tensor.slot(index) + tensor.storage.first_index
    verdict = say("{name} → slot {slot}", name=tensor.element_name(index), slot=slot)
    return column(flow(*terms, gap=8), title(verdict, longest=80), gap=6)
