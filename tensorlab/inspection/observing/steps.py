"""What a trace is made of, and how it reads as text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from tensorlab.core.reasons import Reason
from tensorlab.inspection.advice.findings import Finding
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.memory.search import tensors_in
from tensorlab.inspection.memory.snapshots import Snapshot
from tensorlab.inspection.words import aligned, amount, listing, shortened, storage_letter, wrapped
from tensorlab.language import say, say_count

Effect = Literal["view", "copy", "in place", "error"]


@dataclass(eq=False, repr=False)
class Step:
    """One thing that the code did with tensors."""

    source: str
    effect: Effect
    before: list[Snapshot] = field(default_factory=list)
    after: list[Snapshot] = field(default_factory=list)
    _: KW_ONLY
    site: Site | None = None
    passes: int = 1  # how often its line ran
    results: int = 1  # how many tensors came out; `after` has a few
    nbytes: int = 0  # of new storage
    also_changed: list[str] = field(default_factory=list)
    may_have_changed: list[str] = field(default_factory=list)
    error: str = ""
    error_id: int = 0
    reason: Reason | None = None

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
                return say("view: nothing copied")
            case "copy" if not self.before:
                return say("new storage: {amount}", amount=amount(self.nbytes))
            case "copy":
                return say("copy: {amount} of new storage", amount=amount(self.nbytes))
            case "in place":
                return say("in place")
        return say("error")

    @property
    def remarks(self) -> list[str]:
        """What there is to say beyond the verdict and the geometry."""
        remarks = [str(part) for part in (self.error, self.reason) if part]
        if self.results > len(self.after) > 0:
            counts = {"made": self.results, "shown": len(self.after)}
            remarks.append(say("It made {made} tensors; the first {shown} are here.", **counts))
        if self.also_changed:
            remarks.append(say("It also changed {names}.", names=listing(self.also_changed)))
        if self.may_have_changed:
            names = listing(self.may_have_changed)
            remarks.append(say("It may have changed {names}: too large to check.", names=names))
        if self.effect == "in place" and not (self.also_changed or self.may_have_changed):
            remarks.append(say("No other variable changed."))
        if self.passes > 1:
            remarks.append(say("This line ran {count:,} times.", count=self.passes))
        return remarks

    def __repr__(self) -> str:
        return f"Step(source={self.source!r}, effect={self.effect!r})"

    def __str__(self) -> str:
        prose = [line for text in self.remarks for line in wrapped(text, 92)]
        rows = [_row(say("before"), snapshot) for snapshot in self.before]
        rows += [_row(say("after"), snapshot) for snapshot in self.after]
        body = "\n".join([self.verdict, *aligned(rows), *prose])
        return f"{self.title}\n{textwrap.indent(body, '   ')}"


class Trace(list[Step]):
    """The steps, in order, and the findings, the likeliest first."""

    value: Any = None  # of a final expression
    error: BaseException | None = None  # what stopped the code
    traceback = ""  # as Python would print it
    status: object = None  # what the code gave to `sys.exit`
    was_interrupted = False
    remark = ""  # said instead of steps
    left_alone: Sequence[str] = ()  # globals that an assignment inside a function did not replace
    left_out = 0  # findings that would have named too many lines

    def __init__(self, steps: Sequence[Step] = ()) -> None:
        super().__init__(steps)
        self.findings: list[Finding] = []
        self.lapses: list[str] = []  # our own failures to follow a step, which are passed over

    def step_of(self, finding: Finding) -> Step | None:
        """The step at which a finding was noticed, or else one of the same statement."""
        site = finding.noticed_at
        exact = [step for step in self if step.site == site]
        near = [step for step in self if step.site and step.site.statement is site.statement]
        failed = [step for step in exact if step.effect == "error"]
        return next(iter(failed[-1:] + exact + near[-1:]), None)

    def report(self) -> str:
        """The findings, as `tensorlab explain` prints them."""
        if self.findings:
            more = say_count(
                "There is {count} more finding. Mend these, and run it again.",
                "There are {count} more findings. Mend these, and run it again.",
                self.left_out,
            )
            return "\n\n".join([*map(str, self.findings), more if self.left_out else ""]).rstrip()
        if self.was_interrupted:
            return say("explain found nothing wrong up to the point where the program was stopped.")
        if self.error:
            return self[-1].error if self else ""
        return say("explain found nothing wrong in this run.")

    @property
    def closing(self) -> str:
        """What is left to say after the steps, such as a final value that none has shown."""
        sentences = []
        if self.value is not None and not tensors_in([("value", self.value)]):
            sentences.append(say("The value is {value}.", value=shortened(repr(self.value), 200)))
        elif not self:
            sentences.append(self.remark or say("The code ran, with no step to show."))
        sentences += [
            say(
                "{name} already exists outside this function, and is left as it was. To keep the "
                "new value, choose another name.",
                name=name,
            )
            for name in self.left_alone
        ]
        if self.was_interrupted:
            sentences.append(say("It was stopped before its end."))
        return " ".join(sentences)

    def __str__(self) -> str:
        numbered = [f"{number}. {step}" for number, step in enumerate(self, start=1)]
        findings = f"\n{self.report()}" if self.findings else ""
        return "\n".join(filter(None, [*numbered, self.closing, findings]))


def _row(moment: str, snapshot: Snapshot) -> list[str]:
    tensor = snapshot.tensor
    return [
        moment,
        say("shape {shape}", shape=snapshot.trail or tensor.shape),
        say("stride {strides}", strides=tensor.strides),
        say("offset {offset}", offset=tensor.offset + tensor.first_index),
        tensor.dtype if tensor.device == "cpu" else f"{tensor.dtype} {tensor.device}",
        say("storage {letter}", letter=storage_letter(snapshot.storage_number)),
        snapshot.name if snapshot.name.isidentifier() else "",
    ]
