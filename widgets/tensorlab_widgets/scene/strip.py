"""A storage as a strip of numbered slots, with hops drawn over it.

A long strip wraps like a line of text, and so does a hop: it leaves one row at the edge and
comes in again on another.
"""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from tensorlab.language import say
from tensorlab_widgets.scene.cells import (
    CELL_GAP,
    CELL_SIZE,
    FOLD_SIZE,
    cell_width,
    centred,
    positions,
    slot_cell,
    slot_texts,
)
from tensorlab_widgets.scene.folding import MOST_CELLS, Line, drawn, fold, with_gaps
from tensorlab_widgets.scene.fonts import text_width
from tensorlab_widgets.scene.layout import Scene, column, room, row
from tensorlab_widgets.scene.marks import Arc, Box, Point, Span
from tensorlab_widgets.scene.non_finite import in_red, odd_slots
from tensorlab_widgets.scene.shown import ShownStorage, ShownTensor
from tensorlab_widgets.scene.words import label, signed

SLOTS_WHEN_FOLDED = 22
LANE_HEIGHT = 22  # Hops whose labels would collide fly at different heights.
HOP_FONT_SIZE = 12


class Hop(NamedTuple):
    """A step from one slot to another."""

    start: int
    end: int
    colour: str
    text: str = ""
    faint: bool = False


class _Flight(NamedTuple):
    """The part of a hop that is over one row. An end that is not on this row is in the air."""

    hop: Hop
    start: float
    end: float
    takes_off: bool
    lands: bool


def strip(
    storage: ShownStorage,
    *,
    keep: Iterable[int] = (),
    hops: Sequence[Hop] = (),
    lanes: int = 0,
    budget: int = MOST_CELLS,
    notes: Mapping[int, Span] | None = None,
    outside: Sequence[int] = (),
) -> Scene:
    """Folding spares the ends of `hops` and the slots in `keep`. `lanes` reserves room for hops.

    `notes` go under their slots, and the slots in `outside` are drawn beyond the storage's ends.
    """
    width, name = room().width, label(storage.title, colour="muted")
    if storage.size == 0:
        return row(name, label(say("has no slots"), colour="muted"), gap=4)
    line = _slots_to_draw(storage, keep, hops, budget)
    line = with_gaps([*drawn(line), *outside]) if outside else line
    texts = slot_texts(storage, drawn(line))
    notes = notes or {}
    longest = max([storage.size - 1 + storage.first_index, *outside], key=lambda n: len(str(n)))
    size = cell_width([*texts.values(), *(note.text for note in notes.values())], longest)
    evenly = math.ceil(len(line) / len(_wrapped(line, size, width)))  # No slot is left alone.
    rows = _wrapped(line, size, min(width, evenly * (size + CELL_GAP)))
    places = {
        slot: (number, x + size / 2)
        for number, slots in enumerate(rows)
        for slot, x in zip(slots, positions(slots, size), strict=True)
        if slot is not None
    }
    parts = []
    for number, slots in enumerate(rows):
        cells = _row_of_slots(storage, slots, texts, size, notes)
        sky = _sky(_flights(hops, places, number, cells.width), lanes, cells.width)
        parts.append(column(sky, cells, gap=0))
    body = column(*parts, gap=6)
    body = body.with_cells(in_red) if None in line else body
    if len(rows) > 1 or name.width + 10 + body.width > width:
        return column(name, body, gap=4)
    beside = body.height - cells.height + (CELL_SIZE - name.height) / 2
    return Scene().place(name, 0, beside).place(body, name.width + 10, 0)


def only(scene: Scene, slots: Container[int] | None) -> Scene:
    """A strip that is grey but for these slots. If they are not known, it stays as it is."""
    if slots is None:
        return scene
    return scene.with_cells(lambda cell: cell if cell.slot in slots else cell.faded())


def first_hops(view: ShownTensor) -> list[Hop]:
    """From the first element, one step along each dimension."""
    dims = zip(view.shape, view.strides, view.colours, strict=True)
    return [
        Hop(view.offset, view.offset + stride, colour, signed(stride))
        for size, stride, colour in dims
        if size > 1 and view.numel
    ]


def _slots_to_draw(
    storage: ShownStorage, keep: Iterable[int], hops: Sequence[Hop], budget: int
) -> Line:
    if (size := storage.size) <= budget:
        return list(range(size))
    room = min(budget, SLOTS_WHEN_FOLDED)
    wanted = sorted(set(keep))
    some = [wanted[i] for i in drawn(fold(len(wanted), room - 2))]
    ends = [slot for hop in hops for slot in (hop.start, hop.end)]
    odd = odd_slots(storage)
    return fold(size, room + len(odd), [*ends, *odd, 0, size - 1, *some])


def _wrapped(line: Line, size: float, width: float) -> list[Line]:
    rows: list[Line] = [[]]
    for slot in line:
        if rows[-1] and positions([*rows[-1], slot], size)[-1] + size > width:
            rows.append([])
        rows[-1].append(slot)
    return rows


def _row_of_slots(
    storage: ShownStorage,
    slots: Line,
    texts: dict[int, str],
    size: float,
    notes: Mapping[int, Span],
) -> Scene:
    scene = Scene()
    for slot, x in zip(slots, positions(slots, size), strict=True):
        if slot is None:
            scene.add(centred("⋯", x + FOLD_SIZE / 2, CELL_SIZE / 2, "muted", size=12))
            continue
        number = slot + storage.first_index
        cell = slot_cell(storage, slot, texts[slot], x, 0, size)
        name = say("slot {slot} of storage {letter}", slot=number, letter=storage.letter)
        scene.add(cell._replace(name=name))
        scene.add(centred(str(number), x + size / 2, CELL_SIZE + CELL_GAP + 8, "muted"))
        if note := notes.get(slot):
            scene.add(centred(note.text, x + size / 2, CELL_SIZE + 29, note.colour, size=13))
    return scene


def _flights(
    hops: Sequence[Hop], places: dict[int, tuple[int, float]], number: int, width: float
) -> list[_Flight]:
    """The hops that start or end on row `number`, labelled ones first, and then by length."""
    flights = []
    for hop in hops:
        if hop.start not in places or hop.end not in places:
            continue
        (start_row, start), (end_row, end) = places[hop.start], places[hop.end]
        entry, way_out = (0.0, width) if end_row > start_row else (width, 0.0)
        if hop.start == hop.end:
            start, end = start - 9, end + 9
        if number in (start_row, end_row):
            takes_off, lands = number == start_row, number == end_row
            start, end = start if takes_off else entry, end if lands else way_out
            flights.append(_Flight(hop, start, end, takes_off, lands))
    return sorted(flights, key=lambda f: (not f.hop.text, abs(f.end - f.start)))


def _sky(flights: list[_Flight], lanes: int, width: float) -> Scene:
    """The arcs and labels above one row."""
    heights = _lanes(flights, width)
    tallest = max([lanes, *heights])
    if not tallest:
        return Scene()
    ground = (tallest + 1) * LANE_HEIGHT - 3
    sky = Scene(height=ground + 2)
    arcs = [_arc(f, ground, lane * LANE_HEIGHT) for f, lane in zip(flights, heights, strict=True)]
    for arc in arcs:
        sky.add(arc)
    bold = [point for arc in arcs if not arc.faint for point in arc.samples()]
    for flight, lane in zip(flights, heights, strict=True):  # Last, so that no arc crosses them.
        if extent := _label_extent(flight, width):
            y = ground - lane * LANE_HEIGHT - 9
            if lane == 1:  # A longer hop may pass through here. Then try lower down, and beside.
                landing = max(flight.start, flight.end) + 3
                beside = (landing, landing + extent[1] - extent[0])
                spots = [(extent, y), (extent, ground - 8), (beside, ground - 8)]
                clear = (at for at in spots if at[0][1] <= width and not _is_crossed(*at, bold))
                extent, y = next(clear, spots[0])
            sky.add(Box(extent[0], y - 6, extent[1] - extent[0], 12, "paper"))
            sky.add(centred(flight.hop.text, sum(extent) / 2, y, flight.hop.colour, HOP_FONT_SIZE))
    return sky


def _is_crossed(extent: tuple[float, float], y: float, points: list[Point]) -> bool:
    return any(extent[0] < across < extent[1] and abs(down - y) < 6 for across, down in points)


def _lanes(flights: list[_Flight], width: float) -> list[int]:
    """Each labelled hop flies above the labels under it; the others keep low."""
    taken: list[tuple[float, float, int]] = []
    lanes: list[int] = []
    for flight in flights:
        extent = _label_extent(flight, width)
        if extent is None:
            alike = (lane for f, lane in zip(flights, lanes, strict=False) if _alike(f, flight))
            lanes.append(next(alike, 1))
            continue
        left, right = min(flight.start, flight.end, *extent), max(flight.start, flight.end, *extent)
        lanes.append(1 + max((lane for a, b, lane in taken if a < right and left < b), default=0))
        taken.append((*extent, lanes[-1]))
    return lanes


def _alike(a: _Flight, b: _Flight) -> bool:
    return a.hop.end - a.hop.start == b.hop.end - b.hop.start


def _label_extent(flight: _Flight, width: float) -> tuple[float, float] | None:
    """A label goes over the top of its hop, on the row where that lands."""
    if not (flight.hop.text and flight.lands):
        return None
    size = text_width(flight.hop.text, HOP_FONT_SIZE, mono=True) + 4
    middle = (flight.start + flight.end) / 2 if flight.takes_off else flight.start
    left = max(min(middle - size / 2, width - size), 0)
    return left, left + size


def _arc(flight: _Flight, ground: float, height: float) -> Arc:
    hop, across = flight.hop, flight.end - flight.start
    if not flight.lands:
        rising = ((across, -height), (across * 0.3, -height))
        return Arc(flight.start, ground, *rising, hop.colour, hop.faint, arrow=False)
    if not flight.takes_off:
        falling = ((across, height), (across * 0.7, 0))
        return Arc(flight.start, ground - height, *falling, hop.colour, hop.faint)
    return Arc(flight.start, ground, (across, 0), (across / 2, -2 * height), hop.colour, hop.faint)
