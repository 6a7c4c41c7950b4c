"""`operation`: which input elements make each element of a result."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tensorlab.inspection.libraries import is_tensor
from tensorlab.inspection.reasons import InnerSizes, Reason
from tensorlab_widgets.computing import REFUSALS
from tensorlab_widgets.controls import Choice, Control, InputError, Player, Pointer, TextBox
from tensorlab_widgets.naming import argument_names
from tensorlab_widgets.parsing import parse_arguments
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.pictures.explain_reasons import evidence, marked
from tensorlab_widgets.provenance.formula import written_out
from tensorlab_widgets.provenance.linking import Focus, compact_grid, focus_on, traced_grids
from tensorlab_widgets.provenance.outcome import Outcome
from tensorlab_widgets.provenance.picking import Unknowable
from tensorlab_widgets.provenance.plan import Impossible
from tensorlab_widgets.provenance.request import Request
from tensorlab_widgets.scene.folding import drawn, fold
from tensorlab_widgets.scene.layout import Scene, column, flow
from tensorlab_widgets.scene.panel import after_arrow, coloured, counting_note, geometry, question
from tensorlab_widgets.scene.shown import ShownTensor, ravel
from tensorlab_widgets.scene.words import badge, code, counted, label, sentence, title

MOST_OPERANDS = 8  # drawn
MOST_FRAMES = 48


def operation(name: Any, /, *args: Any, element: int = 1, **kwargs: Any) -> Picture:
    """Draw `torch.name(*args, **kwargs)`, and the sources of one `element`, counted from 1.

    Given only a tensor, it draws its sum. It also takes `live`, `quiz` and `projector`.

    >>> x = np.arange(6).reshape(2, 3)
    >>> operation("sum", x, dim=0, element=2)
    sum(x, dim=0)
    x: shape (2, 3)
    result: shape (3,), a copy
    result[1] = x[0, 1] + x[1, 1]
              = 1 + 4 = 5
    Dimension 0 disappears: each element of the result is made from 2 elements.
    """
    names = argument_names([name, *args], kwargs)
    options = {key: kwargs.pop(key) for key in Options.__annotations__ if key in kwargs}
    if is_tensor(name):
        name, args = "sum", (name, *args)
    request = Request.of(getattr(name, "__name__", name), args, kwargs)
    labels = {key: names.get(id(x)) or key.replace(" ", "") for key, x in request.tensors.items()}
    return Operation(request, labels, element, **options)


class Operation(Picture):
    def __init__(
        self, request: Request, names: dict[str, str], element: int, **options: Any
    ) -> None:
        super().__init__(request.tensors, **options)
        self._request, self._names, self._element = request, names, element
        self._planned_from: tuple[object, object] = (None, None)
        self._outcome: Outcome | None = None
        self._failure: Exception | None = None
        self.redraw()
        if self._outcome and element not in range(1, max(self._count, 1) + 1):
            raise ValueError(f"element counts from 1 to {self._count}, so it cannot be {element!r}")

    def redraw(self) -> None:
        tensors, request = self._planned_from
        if tensors is not self.tensors or request is not self._request:
            self._plan()
        try:
            super().redraw()
        except REFUSALS as error:  # A value in a huge index is first read when it is drawn.
            self._outcome, self._failure = None, error
            super().redraw()

    def controls(self) -> list[list[Control]]:
        request, relatives = self._request, self._request.relatives()
        text = ", ".join(f"{k}={v!r}" for k, v in request.settings.items() if k != "dtype")
        first: list[Control] = []
        if relatives:
            first.append(Choice("operation", self._choose, request.name, relatives))
        if hint := ", ".join(f"{name}=…" for name in request.setting_names()):
            first.append(TextBox("settings", self._set, text, hint, before="settings"))
        if not self._count or self.hidden or not self._outcome:
            return [first]
        element = min(self._element, self._count)
        caption = f"element {element} of {self._count}"
        player = Player("element", self._go, element, 1, self._count, after=caption)
        picks = [Pointer(f"pick {n}", partial(self._pick, n)) for n in self._outcome.results]
        return [first, [player, *picks]]

    def draw(self) -> Scene:
        return self._scene_at(self._element)

    def describe(self) -> str:
        inputs = [f"{t.name}: shape {t.shape}" for t in self._drawn_operands(None).values()]
        lines = [self._request.written(self._names), *inputs]
        if self.hidden:
            return "\n".join([*lines, "What is the result's shape, and what does it hold?"])
        if self._outcome is None:
            return "\n".join([*lines, str(self._failure)])
        for number, tensor in self._outcome.results.items():
            kind = "a view" if self._outcome.plan.results[number].view else "a copy"
            lines.append(f"{tensor.name}: shape {tensor.shape}, {kind}")
        focus = focus_on(self._outcome, self._element)
        return "\n".join([*lines, *_formula(self._outcome, focus), _notice(self._outcome)])

    def frames(self) -> Iterator[tuple[Scene, float]]:
        for element in range(1, min(max(self._count, 1), MOST_FRAMES) + 1):
            yield self._scene_at(element), 1

    @property
    def _count(self) -> int:
        return sum(t.numel for t in self._outcome.results.values()) if self._outcome else 0

    def _plan(self) -> None:
        self._planned_from = self.tensors, self._request
        self._operands = {k: replace(t, name=self._label(k)) for k, t in self.tensors.items()}
        self._outcome, self._failure = None, None
        try:
            call = self._request.call(self._operands)
            self._operands, self._outcome = call.operands, Outcome(call)
        except REFUSALS as error:
            self._failure = error

    def _label(self, key: str) -> str:
        """A mask or an index that was written out in the call goes by its part in it."""
        name = self._names[key]
        return key if key in ("mask", "condition", "index") and "(" in name else name

    def _set(self, text: str) -> None:
        positional, settings = parse_arguments(text)
        if positional:
            raise InputError("Give each setting its name, as in dim=0")
        dtype = {key: value for key, value in self._request.settings.items() if key == "dtype"}
        self._change(partial(self._request.with_settings, self._request.name, settings | dtype))

    def _choose(self, name: str) -> None:
        self._change(partial(self._request.turned_into, name))

    def _change(self, make_request: Callable[[], Request]) -> None:
        try:
            self._request = make_request()
        except TypeError as error:
            raise InputError(str(error)) from None
        self.hidden = self.quiz

    def _go(self, element: int) -> None:
        self._element = element

    def _pick(self, number: int, corners: list[list[int]]) -> None:
        assert self._outcome
        results = self._outcome.results
        before = sum(tensor.numel for n, tensor in results.items() if n < number)
        self._element = before + ravel(corners[-1], results[number].shape) + 1

    def _drawn_operands(self, focus: Focus | None) -> dict[str, ShownTensor]:
        keys = list(self._operands)
        keep = [keys.index(source.operand) for source in focus.recipe.sources] if focus else []
        places = drawn(fold(len(keys), MOST_OPERANDS, keep))
        return {keys[place]: self._operands[keys[place]] for place in places}

    def _scene_at(self, element: int) -> Scene:
        call = title(self._request.written(self._names), longest=90)
        heading = column(counting_note(*self.tensors.values()), call)
        if self._outcome is None or self.hidden:
            return column(heading, self._without_result(), gap=12)
        outcome, focus = self._outcome, focus_on(self._outcome, element)
        operands = self._drawn_operands(focus)
        before, after = traced_grids(outcome, operands, focus)
        inputs = [_panel(operands[key], cells) for key, cells in before.items()]
        outputs = [_result_panel(outcome, number, cells) for number, cells in after.items()]
        outputs[:1] = [after_arrow(outputs[0] if outputs else label("no pieces", colour="muted"))]
        panels = flow(*inputs, self._left_out(), *outputs, gap=24)
        formula = column(*(code(line, size=15) for line in _formula(outcome, focus)), gap=3)
        return column(heading, panels, formula, sentence(_notice(outcome), 760), gap=12)

    def _without_result(self) -> Scene:
        """A quiz's question, or the reason that the call fails."""
        tensors = list(self._drawn_operands(None).values())
        failure = None if self.hidden else self._failure
        reason = failure.reason if isinstance(failure, Impossible) else None
        inputs = [_panel(t, _at_fault(tensors, side, reason)) for side, t in enumerate(tensors)]
        if failure is None:
            ending = question("result", "which shape, which values?")
        elif isinstance(failure, Unknowable):
            ending = after_arrow(column(title("result"), sentence(str(failure), 340)))
        else:
            heading = title("result", badge("error", "error"))
            ending = after_arrow(column(heading, sentence(str(failure), 340, colour="error")))
        panels = flow(*inputs, self._left_out(), ending, gap=24)
        return column(panels, evidence(reason, tensors) if reason else Scene(), gap=14)

    def _left_out(self) -> Scene:
        more = len(self._operands) - MOST_OPERANDS
        return label(f"and {counted(more, 'other')}", colour="muted") if more > 0 else Scene()


def _panel(tensor: ShownTensor, cells: Scene, *badges: Scene) -> Scene:
    shape = code("shape ", *coloured(tensor.shape, tensor.colours), colour="muted")
    return column(title(tensor.name, *badges), cells, shape)


def _at_fault(tensors: list[ShownTensor], side: int, reason: Reason | None) -> Scene:
    tensor = tensors[side]
    if isinstance(reason, InnerSizes):  # In x @ x, the name alone does not say which side is meant.
        reason = replace(reason, names=("", tensor.name) if side else (tensor.name, ""))
    return marked(compact_grid(tensor), tensor, reason)


def _result_panel(outcome: Outcome, number: int, cells: Scene) -> Scene:
    tensor = outcome.results[number]
    if outcome.plan.results[number].view is None:
        return _panel(tensor, cells, badge("copy", "copy"))
    return column(title(tensor.name, badge("view", "view")), cells, geometry(tensor))


def _formula(outcome: Outcome, focus: Focus | None) -> list[str]:
    if focus is None:
        return []
    result, operands = outcome.results[focus.number], outcome.call.operands
    return written_out(result, focus.at, focus.recipe, outcome.plan.formula, operands)


def _notice(outcome: Outcome) -> str:
    skipped = " That is too much to read for a picture, so the values are left as ?."
    return outcome.plan.notice + (skipped if outcome.is_too_costly else "")
