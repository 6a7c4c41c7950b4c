"""`explain` and `%%explain`: what is wrong with the learner's own code, and what each step did."""

import ast
import sys
from functools import partial
from typing import Any

from tensorlab.inspection.observing.steps import Step, Trace
from tensorlab.inspection.observing.tracing import trace_in, trace_of
from tensorlab.language import phrase, say
from tensorlab_widgets import notebook
from tensorlab_widgets.controls import Button, Control, Slider
from tensorlab_widgets.picture import Picture
from tensorlab_widgets.pictures.explain.caller import trace_for
from tensorlab_widgets.pictures.explain.rows import Colours, card, step_rows
from tensorlab_widgets.pictures.explain.steps import CELLS_UNFOLDED, heading, painted, why_it_failed
from tensorlab_widgets.scene.layout import Scene, column, room
from tensorlab_widgets.scene.marks import Box
from tensorlab_widgets.scene.words import sentence

FEW_STEPS = 5  # Up to this many, on small tensors, are all drawn with their cells.
MOST_ROWS, FEWEST_ROWS, ROW_HEIGHT = 16, 3, 26
SCREEN = 520  # the height to keep to where the room sets no limit
QUIZ = phrase("Which steps are views, which copy, and which write in place? Does one fail?")


def explain(
    code: str | None = None, /, *, quiz: bool = False, projector: bool | None = None, **names: Any
) -> Picture:
    """Run `code` once, with the caller's variables: show what is wrong, and what each step did.

    With no code, explain the last exception. Keywords add names of their own. Outside a notebook,
    the explanation is printed.

    >>> x = np.arange(6).reshape(2, 3)
    >>> picture = explain("x.T.reshape(-1)")
    1. x.T
       view: nothing copied
       before  shape (2, 3)  stride (3, 1)  offset 0  int64  storage A  x
       after   shape (3, 2)  stride (1, 3)  offset 0  int64  storage A
    2. x.T.reshape(-1)
       copy: 48 bytes of new storage
       before  shape (3, 2)  stride (1, 3)  offset 0  int64  storage A
       after   shape (6,)    stride (1,)    offset 0  int64  storage B
    """
    steps = _last_exception() if code is None else trace_for(sys._getframe(1), code, names)
    picture = Explanation(steps, quiz=quiz, projector=projector)
    displays_values = notebook.running_shell() or hasattr(sys, "ps1")
    if not displays_values:
        print(picture)
    return picture


def _last_exception() -> Trace:
    """The one that is being handled, or else the last that stopped a cell."""
    if error := sys.exception() or getattr(sys, "last_value", None):
        return trace_of(error)
    steps = Trace()
    steps.remark = say(
        'Nothing has failed yet. To follow some code, give it in quotes, as in explain("x.T"), or '
        "put %%explain at the top of its cell."
    )
    return steps


def _options(line: str, names: dict[str, Any]) -> dict[str, Any] | None:
    """The `quiz=True, projector=True` after `%%explain`. None if what stands there is code."""
    keywords = line.replace(",", " ").replace(" = ", "=").split()
    try:
        call = ast.parse(f"f({', '.join(keywords)})", mode="eval").body
    except SyntaxError:
        return None
    assert isinstance(call, ast.Call)
    if call.args or not {keyword.arg for keyword in call.keywords} <= {"quiz", "projector"}:
        return None
    return {str(k.arg): bool(eval(ast.unparse(k.value), names)) for k in call.keywords}


def _register_magic() -> None:
    """Teach IPython `%%explain`, if IPython is what we are running in."""
    if not (shell := notebook.running_shell()):
        return
    from IPython.core.magic import no_var_expand

    def explain_cell(line: str, cell: str) -> Picture:
        """Run this cell once: show what is wrong with it, and what each of its steps did."""
        options = _options(line, shell.user_ns)
        code = cell if options is not None else f"{line}\n{cell}"
        first_line = 1 + (options is not None) + len(code) - len(code.lstrip("\n"))
        steps = trace_in(shell.transform_cell(code), shell.user_ns, first_line)
        return Explanation(steps, **options or {})

    shell.register_magic_function(no_var_expand(explain_cell), "cell", "explain")


class Explanation(Picture):
    """A record of one run, so it is never live. `whole` draws every row, for a page of its own."""

    def __init__(
        self,
        trace: Trace,
        *,
        quiz: bool = False,
        projector: bool | None = None,
        whole: bool = False,
    ) -> None:
        super().__init__({}, live=False, quiz=quiz, projector=projector)
        self.steps, self.findings, self.whole = list(trace), trace.findings, whole
        self._in_words, self._closing = str(trace), trace.closing
        self._at = {finding: trace.step_of(finding) for finding in self.findings}
        first = next(iter(self._at.values()), None)
        self.chosen, self.cells = self.steps.index(first) + 1 if first else 1, False
        self._colours = Colours()
        snapshots = [snapshot for step in self.steps for snapshot in step.before + step.after]
        for trail in filter(None, (snapshot.trail for snapshot in snapshots)):
            self._colours.learn(trail)
        is_small = all(snapshot.tensor.numel <= CELLS_UNFOLDED for snapshot in snapshots)
        is_few = len(self.steps) <= (FEW_STEPS if is_small else 1)
        self._is_short = is_few and not (whole and self.findings)
        self.redraw()

    def controls(self) -> list[list[Control]]:
        if self._is_short or self.hidden or self.whole:
            return []
        choose = partial(setattr, self, "chosen")
        step = Slider("step", choose, self.chosen, 1, len(self.steps), before=say("step"))
        words = say("show all steps") if self.cells else say("show this step's cells")
        cells = Button("cells", lambda _: setattr(self, "cells", not self.cells), label=words)
        return [[step, cells]]

    def draw(self) -> Scene:
        numbered = list(enumerate(self.steps, start=1))
        closing = sentence(self._closing, colour="ink")
        if self.hidden:
            titles = (heading(n, step, hidden=True) for n, step in numbered[:MOST_ROWS])
            return column(*titles, sentence(say(QUIZ)))
        if self._is_short:
            loose = [card(f, self._colours) for f, step in self._at.items() if step is None]
            return _ruled(*loose, *(self._in_full(*pair) for pair in numbered), closing)
        if self.cells:
            return self._in_full(*numbered[self.chosen - 1])
        cards = column(*(card(finding, self._colours) for finding in self.findings), gap=14)
        if self.whole:
            at_fault = [painted(n, s, self._colours) for n, s in numbered if s in self._at.values()]
            rows = step_rows(numbered, self.chosen, self._colours)
            return _ruled(cards, *at_fault, rows, closing)
        reason = why_it_failed(self.steps[self.chosen - 1], self._colours)
        spare = min(room().height, SCREEN) - cards.height - reason.height - 50
        count = max(FEWEST_ROWS, min(MOST_ROWS, int(spare // ROW_HEIGHT)))
        start = max(0, min(self.chosen - 1 - count * 2 // 3, len(numbered) - count))
        shown = numbered[start : start + count]
        rows = step_rows(shown, self.chosen, self._colours)
        if len(shown) < len(numbered):
            facts = {"first": shown[0][0], "last": shown[-1][0], "count": len(numbered)}
            which = sentence(say("Steps {first} to {last} of {count}.", **facts))
            rows = column(rows, which, gap=4)
        return _ruled(column(cards, reason), rows, closing)

    def describe(self) -> str:
        if self.hidden:
            return "\n".join([*(f"{n}. {s.title}" for n, s in enumerate(self.steps, 1)), say(QUIZ)])
        return self._in_words

    def _in_full(self, number: int, step: Step) -> Scene:
        cards = [card(f, self._colours, step) for f, at in self._at.items() if at is step]
        return column(painted(number, step, self._colours), *cards, gap=10)


def _ruled(*given: Scene) -> Scene:
    """Scenes one above another, with a line between each two."""
    scenes = [scene for scene in given if scene.height]
    rule = Scene().add(Box(0, 0, max(scene.width for scene in scenes), 1, "rule", radius=0))
    return column(*[part for scene in scenes for part in (rule, scene)][1:], gap=10)


_register_magic()
