"""Finding nan and inf in a tensor that is too large to draw whole, and pointing them out."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tensorlab.core.geometry import Index
from tensorlab.language import say, say_count
from tensorlab_widgets.scene.layout import Scene, column
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.shown import MOST_SEARCHED, ShownStorage, ShownTensor, unravel
from tensorlab_widgets.scene.words import sentence

TESTS = {"nan": np.isnan, "inf": np.isinf}
LONGEST_NAME = 20  # characters. After a longer one, the index alone is easier to read.


class Sighting(NamedTuple):
    """How many elements are nan, or are infinite, and where one of them is."""

    word: str
    number: int
    at: Index


def sightings(tensor: ShownTensor) -> list[Sighting] | None:
    """What a tensor holds that is not finite, or None if it is too large to search.

    >>> from tensorlab_widgets.scene.shown import shown
    >>> sightings(shown({"x": np.array([[0, np.inf], [1, -np.inf]])})["x"])
    [Sighting(word='inf', number=2, at=(0, 1))]
    """
    if tensor.storage.is_finite or tensor.numel == 0:
        return []
    if tensor.geometry not in tensor.storage.searches:
        tensor.storage.searches[tensor.geometry] = _search(tensor)
    found: list[Sighting] | None = tensor.storage.searches[tensor.geometry]
    return found


def odd_slots(storage: ShownStorage) -> list[int]:
    """A slot that holds nan and one that holds inf, if there are any."""
    line = ShownTensor((storage.size,), (1,), 0, storage, "", 0, "", ())
    return [sighting.at[0] for sighting in sightings(line) or ()]


def _search(tensor: ShownTensor) -> list[Sighting] | None:
    # A stride of 0 only repeats what has been seen, and storage order is the quickest to read.
    dims = zip(tensor.shape, tensor.strides, strict=True)
    once = replace(tensor, shape=tuple(size if stride else 1 for size, stride in dims))
    if tensor.storage.is_finite is None or once.numel > MOST_SEARCHED:
        return None
    if (window := once.window()) is None:
        return []
    order = sorted(range(tensor.ndim), key=lambda dim: -abs(tensor.strides[dim]))
    found = []
    for word, test in TESTS.items():
        mask = test(window.transpose(order))
        if number := int(np.count_nonzero(mask)) * tensor.numel // once.numel:
            at = dict(zip(order, unravel(int(mask.argmax()), mask.shape), strict=True))
            found.append(Sighting(word, number, tuple(at[dim] for dim in range(tensor.ndim))))
    return found


def pointed_out(
    cells: Scene, tensor: ShownTensor, found: list[Sighting] | None, width: float = math.inf
) -> Scene:
    """Folded cells, with nan and inf in red, and a line under them that counts all there are."""
    width = min(max(cells.width, 240), width)
    if found is None:
        return column(cells, sentence(say("Too large to search for nan and inf."), width), gap=4)
    if not found:
        return cells
    tensor = tensor if len(tensor.name) <= LONGEST_NAME else replace(tensor, name="")
    notes = [
        say_count(
            "{count:,} element is {word}: {element}.",
            "{count:,} elements are {word}, such as {element}.",
            sighting.number,
            word=sighting.word,
            element=tensor.element_name(sighting.at),
        )
        for sighting in found
    ]
    note = sentence("\n".join(notes), width, colour="error")
    return column(cells.with_cells(in_red), note, gap=4)


def in_red(cell: Cell) -> Cell:
    return cell._replace(fill="error-tint") if cell.text.lstrip("-") in TESTS else cell
