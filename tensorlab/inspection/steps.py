"""What a trace is made of, and how it reads as text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tensorlab.inspection.reasons import Reason
from tensorlab.inspection.remedies import Remedy
from tensorlab.inspection.search import tensors_in
from tensorlab.inspection.snapshots import Snapshot
from tensorlab.inspection.words import amount, listing, shortened, storage_letter, wrapped

Effect = Literal["view", "copy", "in place", "error"]


@dataclass
class Step:
    """One thing that the code did with tensors."""

    source: str
    effect: Effect
    before: list[Snapshot] = field(default_factory=list, repr=False)
    after: list[Snapshot] = field(default_factory=list, repr=False)
    results: int = field(default=1, repr=False)  # how many tensors came out; `after` has a few
    nbytes: int = field(default=0, repr=False)  # of new storage
    summarised: bool = field(default=False, repr=False)
    also_changed: list[str] = field(default_factory=list, repr=False)
    may_have_changed: list[str] = field(default_factory=list, repr=False)
    error: str = field(default="", repr=False)
    reason: Reason | None = field(default=None, repr=False)
    remedies: list[Remedy] = field(default_factory=list, repr=False)
    questions: list[str] = field(default_factory=list, repr=False)

    @property
    def title(self) -> str:
        """The source on one line. A long chain loses its start, which earlier steps have shown."""
        first, *rest = self.source.splitlines() or [""]
        if rest and first.rstrip().endswith(":"):
            return shortened(f"{first} …", 72)
        chain = re.sub(r"\s*\n\s*\.", ".", self.source)
        return shortened(" ".join(chain.split()), 72)

    @property
    def verdict(self) -> str:
        match self.effect:
            case "view":
                return "view: nothing copied"
            case "copy" if not self.before:
                return f"new storage: {amount(self.nbytes)}"
            case "copy":
                return f"copy: {amount(self.nbytes)} of new storage"
        return self.effect

    @property
    def remarks(self) -> list[str]:
        """What there is to say beyond the verdict and the geometry, but for questions."""
        remarks = [self.error] if self.error else []
        if self.reason:
            remarks.append(str(self.reason))
        if self.summarised:
            remarks.append("This ran as a whole: the steps inside it are not shown.")
        if self.results > len(self.after) > 0:
            remarks.append(f"It made {self.results} tensors; the first {len(self.after)} are here.")
        return remarks + self._changes()

    def _changes(self) -> list[str]:
        sentences = []
        if self.also_changed:
            also = "" if self.summarised else "also "
            sentences.append(f"It {also}changed {listing(self.also_changed)}.")
        if self.may_have_changed:
            names = listing(self.may_have_changed)
            sentences.append(f"It may have changed {names}: too large to check.")
        if self.effect == "in place" and not sentences:
            sentences.append("No other variable changed.")
        return sentences

    def __str__(self) -> str:
        advice = [*map(str, self.remedies), *(f"Question: {text}" for text in self.questions)]
        prose = [line for text in self.remarks + advice for line in wrapped(text, 92)]
        body = "\n".join([self.verdict, *self._table(), *prose])
        return f"{self.title}\n{textwrap.indent(body, '   ')}"

    def _table(self) -> list[str]:
        rows = [_row("before", snapshot) for snapshot in self.before]
        rows += [_row("after", snapshot) for snapshot in self.after]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


class Trace(list[Step]):
    """The steps, in order. `value` is that of a final expression; `error` is what stopped it."""

    value: Any = None
    error: Exception | None = None
    not_assigned: Sequence[str] = ()  # names that the code set, and that its caller will not see

    @property
    def closing(self) -> str:
        """What is left to say after the steps, such as a final value that none has shown."""
        sentences = []
        if self.value is not None and not tensors_in([("value", self.value)]):
            sentences.append(f"The value is {shortened(repr(self.value), 200)}.")
        elif not self:
            sentences.append("The code ran, with no step to show.")
        if self.not_assigned:
            names = listing(list(self.not_assigned))
            sentences.append(
                f"Inside a function, explain cannot keep what was assigned to {names}."
            )
        return " ".join(sentences)

    def __str__(self) -> str:
        numbered = [f"{number}. {step}" for number, step in enumerate(self, start=1)]
        return "\n".join(filter(None, [*numbered, self.closing]))


def _row(moment: str, snapshot: Snapshot) -> list[str]:
    tensor = snapshot.tensor
    return [
        moment,
        f"shape {tensor.shape}",
        f"stride {tensor.strides}",
        f"offset {tensor.offset + tensor.first_index}",
        f"storage {storage_letter(snapshot.storage_number)}",
        snapshot.name if snapshot.name.isidentifier() and snapshot.name != "result" else "",
    ]
