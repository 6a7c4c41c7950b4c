"""Grids on which a result's elements and their sources point at each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from tensorlab.core.geometry import Index
from tensorlab_widgets.pictures.operation.plan import Plan, Recipe
from tensorlab_widgets.pictures.operation.workings import Focus, Workings
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import past_arrow
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.strip import first_hops, only, strip

GRID_WIDTH = 620
MOST_SLOTS = 50

Owner = str | int  # an operand's key, or a result's number
Place = tuple[Owner, Index]


def compact_grid(tensor: ShownTensor, keep: Sequence[Index] = ()) -> Scene:
    return grid(tensor, keep=keep, width=GRID_WIDTH, outlined=False)


def traced_grids(
    workings: Workings, operands: Mapping[str, ShownTensor], focus: Focus | None
) -> dict[Owner, Scene]:
    """The focus and its sources are ringed, and what does not travel with them is grey."""
    regions = focus.recipe.regions if focus else []
    grids: dict[Owner, Scene] = {
        key: compact_grid(tensor, [at for r in regions if r.operand == key for at in r.corners])
        for key, tensor in operands.items()
    }
    with past_arrow():
        for number, tensor in workings.results.items():
            keep = [focus.at] if focus and focus.number == number else []
            grids[number] = compact_grid(tensor, keep)
    return _linked(grids, workings.plan, focus) if focus else grids


def window_in_storage(workings: Workings, focus: Focus | None) -> Scene:
    """The image's storage, with the slots that the focus's window reads, and its hops."""
    if not (workings.plan.window_dims and focus and focus.recipe.sources[0].size):
        return Scene()
    region = focus.recipe.sources[0]
    image = workings.call.operands[region.operand]
    dims = zip(region.ranges, image.strides, strict=True)
    strides = tuple(taken.step * stride for taken, stride in dims)
    shape, offset = tuple(map(len, region.ranges)), image.slot(region.element(0))
    window = replace(image, shape=shape, strides=strides, offset=offset)
    read = window.slots_read() or {offset}
    slots = strip(image.storage, keep=read, hops=first_hops(window), lanes=2, budget=MOST_SLOTS)
    return only(slots, read).with_cells(lambda c: c._replace(ring="ink") if c.slot in read else c)


def _linked(grids: dict[Owner, Scene], plan: Plan, focus: Focus) -> dict[Owner, Scene]:
    """Mark which drawn cells light each other, which keep their colour, and which are ringed."""
    keys = {owner: {c.at: c.key for c in cells.cells()} for owner, cells in grids.items()}

    def sources_of(recipe: Recipe) -> list[Place]:
        return [(r.operand, at) for r in recipe.regions for at in r.among(keys.get(r.operand, ()))]

    lights: dict[Place, set[str]] = defaultdict(set)
    ringed = {(focus.number, focus.at), *sources_of(focus.recipe)}
    coloured = set(ringed)
    for number in (owner for owner in grids if isinstance(owner, int)):
        for at, key in keys[number].items():
            recipe = plan.recipe(number, at)
            sources = sources_of(recipe)
            for operand, index in sources:
                lights[number, at].add(keys[operand][index])
                lights[operand, index].add(key)
            if plan.formula:  # These values are news, so they stay easy to read.
                coloured.add((number, at))
            # A view keeps the colours of its storage, and those already say where it is from.
            if recipe.company == focus.recipe.company or plan.pieces:
                coloured.update([(number, at), *sources])

    def mark(owner: Owner, cell: Cell) -> Cell:
        place = owner, cell.at
        return (cell if place in coloured else cell.faded())._replace(
            ring="ink" if place in ringed else None,
            lights=tuple(sorted(lights[place])),
            action=f"pick {owner}" if isinstance(owner, int) else "",
        )

    return {owner: cells.with_cells(partial(mark, owner)) for owner, cells in grids.items()}
