"""What an exercise is, and what is recorded when some answer to it runs."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tensorlab.course.trials.isolation import isolated, library_of
from tensorlab.course.trials.time_limit import NeverFinishes
from tensorlab.course.trials.values import as_code, snapshot

Function = Callable[..., Any]


class Mistake(NamedTuple):
    """A wrong answer, and the name of the misconception behind it.

    With a `message`, every answer that behaves like this one gets that name and message.
    Without, the general diagnoses find the name by themselves, and the tests see that they do.
    """

    answer: Any
    misconception: str
    message: str = ""


@dataclass(frozen=True)
class Rule:
    """A further demand on a result with the right values: `holds(result, *arguments)`."""

    holds: Function
    misconception: str
    message: str


@dataclass(frozen=True)
class Raised:
    """An exception, and the line of the answer that it came from, where that is known."""

    kind: str
    text: str
    line: str = ""


@dataclass(frozen=True)
class Outcome:
    """What one call did. `value` and `arguments` are snapshots, taken after it."""

    value: Any = None
    arguments: Sequence[Any] = ()
    failure: Raised | None = None
    shares_memory: bool | None = None  # None if the result holds no tensor element
    broken_rule: Rule | None = None
    printed: str = ""
    returned: Sequence[Any] = field(default=(), compare=False)  # before `observe`, if it returned
    seconds: float = field(default=0, compare=False)

    @property
    def is_endless(self) -> bool:
        return self.failure is not None and self.failure.kind == NeverFinishes.__name__


@dataclass(frozen=True)
class Lookalike:
    """How a certain kind of wrong answer behaves: an outcome for each input."""

    misconception: str
    message: str
    outcomes: Sequence[Outcome]
    answer: Any = field(default=None, compare=False)  # a known mistake's, unless it was handed out


@dataclass(frozen=True)
class Behaviour:
    """All that the checker needs to know of a solution. A hand-out has this in its place."""

    parameters: Sequence[str]
    expected: Sequence[Outcome]
    known: Sequence[Lookalike]
    slips: Sequence[Lookalike]
    miswritings: Sequence[Lookalike]
    on_positives: Sequence[Outcome]


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function to write or a value to predict. docs/exercises.md explains each field."""

    name: str
    lesson: int
    source: Function | Behaviour
    is_prediction: bool = False
    inputs: Sequence[str] = ("",)
    hints: Sequence[str] = ()
    why: str = ""
    known_mistakes: Sequence[Mistake] = ()
    result: Literal["view", "copy"] | None = None
    any_dtype: bool = False
    tolerance: float = 1e-4
    observe: Function | None = None
    rules: Sequence[Rule] = ()

    @property
    def parameters(self) -> Sequence[str]:
        if isinstance(self.source, Behaviour):
            return self.source.parameters
        return list(inspect.signature(self.source).parameters)

    @property
    def mistakes(self) -> list[Any]:
        """Wrong answers, as `check` takes them."""
        return [mistake.answer for mistake in self.known_mistakes]

    @property
    def solution(self) -> Any:
        """The right answer, as `check` takes it. None if the teacher has kept it."""
        if isinstance(self.source, Behaviour):
            return None
        if not self.is_prediction:
            return self.source
        with isolated(library_of(self.source)):
            return self.source()

    @property
    def solution_source(self) -> str:
        """The solution as a learner would type it. Empty if the teacher has kept it."""
        if isinstance(self.source, Behaviour):
            return ""
        if self.is_prediction:
            return as_code(snapshot(self.solution))
        return _definition(self.source)

    @property
    def task(self) -> str:
        """The solution's docstring, which is what the learner is asked."""
        return "" if isinstance(self.source, Behaviour) else inspect.getdoc(self.source) or ""

    @property
    def starter(self) -> str:
        """The cell in which a learner answers."""
        if self.is_prediction:
            return f"check({self.name}=...)"
        escaped = self.task.replace("\\", "\\\\").replace('"', '\\"')
        body = textwrap.indent(f'"""{escaped}"""\n...' if escaped else "...", "    ")
        return f"def {self.name}({', '.join(self.parameters)}):\n{body}\n\n\ncheck({self.name})"

    @property
    def question(self) -> str:
        """The code whose value is to be predicted. Empty if it only spells that value out."""
        if not self.is_prediction or isinstance(self.source, Behaviour):
            return ""
        match ast.parse(_definition(self.source)).body:
            case [ast.FunctionDef(body=[*steps, ast.Return(value=ast.expr() as value)])]:
                if any(isinstance(node, ast.Name) for node in ast.walk(value)):
                    return "\n".join(map(ast.unparse, [*steps[bool(self.task) :], value]))
        return ""


def _definition(function: Function) -> str:
    text = textwrap.dedent(inspect.getsource(function))
    below_the_decorator = ast.parse(text).body[0].lineno - 1
    return "\n".join(text.splitlines()[below_the_decorator:])
