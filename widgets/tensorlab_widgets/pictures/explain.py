"""`explain` and `%%explain`: the user's own code, step by step."""

import inspect
import sys
from types import FrameType
from typing import Any

from tensorlab.inspection.steps import Step, Trace
from tensorlab.inspection.tracing import trace_in
from tensorlab_widgets import notebook
from tensorlab_widgets.picture import Picture
from tensorlab_widgets.pictures.explain_steps import StepPainter, heading
from tensorlab_widgets.scene.layout import Scene, column
from tensorlab_widgets.scene.marks import Box
from tensorlab_widgets.scene.words import counted, sentence

STEPS_IN_FULL = 8  # Later ones show their geometry without cells, unless they need attention.
STEPS_DRAWN = 40
QUIZ = "Which steps are views, which copy, and which write in place? Does one fail?"


def explain(
    code: str, /, *, quiz: bool = False, projector: bool | None = None, **names: Any
) -> Picture:
    """Run `code` once, with the caller's variables, and show what each step did to memory.

    Keywords add names of their own. Outside a notebook, the explanation is printed.

    >>> x = np.arange(6).reshape(2, 3)
    >>> picture = explain("x.T.reshape(-1)")
    1. x.T
       view: nothing copied
       before  shape (2, 3)  stride (3, 1)  offset 0  storage A  x
       after   shape (3, 2)  stride (1, 3)  offset 0  storage A
    2. x.T.reshape(-1)
       copy: 48 bytes of new storage
       before  shape (3, 2)  stride (1, 3)  offset 0  storage A
       after   shape (6,)    stride (1,)    offset 0  storage B
    """
    steps = _trace_for(sys._getframe(1), code, names)
    picture = Explanation(steps, quiz=quiz, projector=projector)
    displays_values = notebook.running_shell() or hasattr(sys, "ps1")
    if not displays_values:
        print(picture)
    return picture


def _trace_for(caller: FrameType, code: str, names: dict[str, Any]) -> Trace:
    """Run `code` as if it stood in the caller, as far as Python allows."""
    if caller.f_locals is caller.f_globals and not names:
        return trace_in(code, caller.f_globals)
    before = {**caller.f_globals, **caller.f_locals, **names}
    after = dict(before)
    steps = trace_in(code, after)
    own = [name for name in before | after if name not in names and not name.startswith("__")]
    assigned = [n for n in own if n in after and (n not in before or after[n] is not before[n])]
    if caller.f_code.co_flags & inspect.CO_OPTIMIZED:  # a function, whose variables are fixed
        steps.not_assigned = assigned
        return steps
    caller.f_locals.update({name: after[name] for name in assigned})
    for name in set(own) - set(after):
        caller.f_locals.pop(name, None)
    return steps


def _register_magic() -> None:
    """Teach IPython `%%explain`, if IPython is what we are running in."""
    if not (shell := notebook.running_shell()):
        return
    from IPython.core.magic import no_var_expand

    def explain_cell(line: str, cell: str) -> Picture:
        """Run this cell once, and show what each of its steps did to memory."""
        return Explanation(trace_in(shell.transform_cell(f"{line}\n{cell}"), shell.user_ns))

    shell.register_magic_function(no_var_expand(explain_cell), "cell", "explain")


class Explanation(Picture):
    """A record of one run, so it is never live: later writes do not change it."""

    def __init__(self, trace: Trace, *, quiz: bool = False, projector: bool | None = None) -> None:
        super().__init__({}, live=False, quiz=quiz, projector=projector)
        self.steps = list(trace)
        self._in_words, self._closing = str(trace), trace.closing
        self.redraw()

    def draw(self) -> Scene:
        if self.hidden:
            titles = (heading(n, step, hidden=True) for n, step in self._numbered())
            return column(*titles, sentence(QUIZ))
        painter = StepPainter()
        scenes = [
            painter.paint(number, step, cells=number <= STEPS_IN_FULL or _needs_attention(step))
            for number, step in self._numbered()
        ]
        if left_out := len(self.steps) - len(scenes):
            more = counted(left_out, "more step")
            scenes.append(sentence(f"Not drawn: {more}. Print this picture to read them all."))
        if self._closing:
            scenes.append(sentence(self._closing, colour="ink"))
        return _ruled(scenes)

    def describe(self) -> str:
        if self.hidden:
            return "\n".join([*(f"{n}. {step.title}" for n, step in self._numbered()), QUIZ])
        return self._in_words

    def _numbered(self) -> list[tuple[int, Step]]:
        steps = enumerate(self.steps, start=1)
        return [(n, step) for n, step in steps if n <= STEPS_DRAWN or _needs_attention(step)]


def _needs_attention(step: Step) -> bool:
    return step.effect == "error" or bool(step.questions)


def _ruled(scenes: list[Scene]) -> Scene:
    """Scenes one above another, with a line between each two."""
    rule = Scene().add(Box(0, 0, max(scene.width for scene in scenes), 1, "rule", radius=0))
    return column(*[part for scene in scenes for part in (rule, scene)][1:], gap=12)


_register_magic()
