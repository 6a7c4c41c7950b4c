"""A plan carried out lazily: a result's element is made from its own sources, and nothing else."""

from dataclasses import replace
from functools import partial

from tensorlab.inspection.libraries import Value
from tensorlab_widgets.computing import computed, next_number
from tensorlab_widgets.provenance.plan import MOST_READS, Call, Plan, Result
from tensorlab_widgets.provenance.request import PLANNERS
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.shown import ShownTensor

MOST_DRAWN = 256  # elements of a result


class Outcome:
    """The results of a call, by number. Making one raises whatever the call itself would."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.plan: Plan = PLANNERS[call.name](call)
        self.results = {n: self._tensor(n, result) for n, result in self.plan.results.items()}

    @property
    def is_too_costly(self) -> bool:
        drawn = max((min(result.numel, MOST_DRAWN) for result in self.results.values()), default=0)
        return drawn * self.plan.reads_each > MOST_READS

    def _tensor(self, number: int, result: Result) -> ShownTensor:
        if result.view is not None and result.colours is not None:
            view = self.call.first[1].viewed(result.name, *result.view)
            return replace(view, colours=tuple(result.colours))
        return computed(
            result.name,
            result.shape,
            partial(self._combined if self.plan.formula else self._moved, number),
            number=next_number(self.call.operands.values()) + number,
            dtype=str(self.plan.dtypes[number]).removeprefix("torch."),
            colours=result.colours,
            like=self.call.operands.values(),
        )

    def _combined(self, number: int, index: Index) -> Value:
        """Run the real operation on the sources alone. The element is the last of what it gives."""
        if self.is_too_costly:
            return None
        operands, calculator = self.call.operands, self.call.calculator
        sources = self.plan.recipe(number, index).sources
        blocks = [calculator.block(operands[source.operand], source.ranges) for source in sources]
        if any(block is None for block in blocks):
            return None
        value: Value = self.call.run(blocks)[number].reshape(-1)[-1].item()
        return value

    def _moved(self, number: int, index: Index) -> Value:
        [source] = self.plan.recipe(number, index).sources
        block = self.call.calculator.block(self.call.operands[source.operand], source.ranges)
        return None if block is None else block.to(self.plan.dtypes[number]).item()
