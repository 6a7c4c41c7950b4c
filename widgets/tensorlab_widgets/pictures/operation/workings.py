"""A plan carried out lazily: a result's element is made from its own sources, and nothing else."""

import math
from functools import cache, partial
from typing import Any, NamedTuple

from tensorlab.core.geometry import Index
from tensorlab.inspection.memory.libraries import Value, dtype_name
from tensorlab.language import say
from tensorlab_widgets.pictures.operation.plan import MOST_PRODUCTS, MOST_READS, Call, Recipe
from tensorlab_widgets.pictures.operation.request import PLANNERS
from tensorlab_widgets.scene.shown import ShownTensor, unravel
from tensorlab_widgets.what_if.computing import computed, next_number

MOST_DRAWN = 256  # elements of a result


class Focus(NamedTuple):
    """The element whose making is spelt out."""

    number: int
    at: Index
    recipe: Recipe


class Workings:
    """The results of a call, by number. Making one raises whatever the call itself would."""

    def __init__(self, call: Call) -> None:
        self.call, self.plan = call, PLANNERS[call.name](call)
        self.results = self.plan.pieces or {n: self._new(n) for n in range(len(self.plan.dtypes))}
        self.count = sum(result.numel for result in self.results.values())
        self._of_image = cache(self._run_on_image)

    @property
    def is_too_costly(self) -> bool:
        plan = self.plan
        if plan.window_dims:  # One image is worked out whole: its channels, rows and columns.
            return math.prod(plan.shape[-plan.window_dims - 1 :]) * plan.reads_each > MOST_PRODUCTS
        return min(math.prod(plan.shape), MOST_DRAWN) * plan.reads_each > MOST_READS

    @property
    def notice(self) -> str:
        skipped = say("That is too much to read for a picture, so the values are left as ?.")
        return f"{self.plan.notice} {skipped}" if self.is_too_costly else self.plan.notice

    def focus_on(self, element: int) -> Focus | None:
        """Count from 1 through all the results, and stop at the last if there are too few."""
        position = min(element, self.count) - 1
        for number, result in self.results.items():
            if 0 <= position < result.numel:
                index = unravel(position, result.shape)
                return Focus(number, index, self.plan.recipe(number, index))
            position -= result.numel
        return None

    def _new(self, number: int) -> ShownTensor:
        operands = list(self.call.operands.values())
        return computed(
            "result" if len(self.plan.dtypes) == 1 else ("values", "indices")[number],
            self.plan.shape,
            partial(self._value, number),
            number=next_number(operands) + number,
            dtype=dtype_name(self.plan.dtypes[number]),
            colours=self.plan.colours,
            like=operands,
            whole=partial(self._whole, number),
        )

    def _whole(self, number: int) -> Any:
        if math.prod(self.plan.shape) * self.plan.reads_each > MOST_PRODUCTS:
            return None
        made = self._run_on_image(())
        return made and made[number]

    def _value(self, number: int, index: Index) -> Value:
        """The real operation gives it, from the sources alone, or for a window from one image."""
        plan, operands = self.plan, self.call.operands
        if self.is_too_costly:
            return None
        if plan.window_dims:
            batch = index[: -plan.window_dims - 1]
            made = self._of_image(batch)
            return None if made is None else made[number][index[len(batch) :]].item()
        sources = plan.recipe(number, index).sources
        blocks = [self.call.calculator.block(operands[s.operand], s.ranges) for s in sources]
        if any(block is None for block in blocks):
            return None
        made = self.call.run(blocks)[number] if plan.formula else blocks[0].to(plan.dtypes[number])
        value: Value = made.reshape(-1)[-1].item()  # Of a running total, it is the last.
        return value

    def _run_on_image(self, batch: Index) -> list[Any] | None:
        """The results for one image of a batch, or with no index for all. None if unreadable."""
        first, *others = self.call.operands.values()
        image = first.viewed("", first.geometry.select(0, *batch)) if batch else first
        tensors = list(map(self.call.calculator.whole, [image, *others]))
        return None if any(tensor is None for tensor in tensors) else self.call.run(tensors)
