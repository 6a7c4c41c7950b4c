"""`operation`: which input elements make each element of a result."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tensorlab.core.reasons import reason_of
from tensorlab.inspection.memory.libraries import is_tensor
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.controls import (
    Choice,
    Control,
    InputError,
    Pointer,
    TextBox,
    element_player,
    no_such_element,
)
from tensorlab_widgets.naming import argument_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.pictures.operation.formula import written_out
from tensorlab_widgets.pictures.operation.linking import (
    compact_grid,
    traced_grids,
    window_in_storage,
)
from tensorlab_widgets.pictures.operation.request import Request
from tensorlab_widgets.pictures.operation.workings import Focus, Workings
from tensorlab_widgets.scene.folding import drawn, fold
from tensorlab_widgets.scene.layout import Scene, column, flow, room, tall_or_low
from tensorlab_widgets.scene.panel import (
    after_arrow,
    call_title,
    counting_note,
    facts,
    geometry,
    question,
    titled,
)
from tensorlab_widgets.scene.reasons import evidence, marked, refusal
from tensorlab_widgets.scene.shown import ShownTensor, ravel
from tensorlab_widgets.scene.words import badge, code, sentence, title
from tensorlab_widgets.what_if.computing import REFUSALS
from tensorlab_widgets.what_if.parsing import parse_arguments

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
    labels = {key: names.get(id(x)) or key for key, x in request.tensors.items()}
    return OperationPicture(request, labels, element, **options)


class OperationPicture(Picture):
    _workings: Workings | None
    _failure: Exception | None

    def __init__(
        self, request: Request, names: dict[str, str], element: int, **options: Any
    ) -> None:
        self._request, self._names, self._element = request, names, element
        self._settings = request.settings  # as last given, though a relative may not take them all
        super().__init__(request.tensors, **options)
        self.redraw()
        if self._workings and element not in range(1, max(self._workings.count, 1) + 1):
            raise no_such_element(element, self._workings.count)

    def read_tensors(self) -> None:
        super().read_tensors()
        self._plan(self._request)

    def redraw(self) -> None:
        try:
            super().redraw()
        except REFUSALS as error:  # A value in a huge index is first read when it is drawn.
            self._workings, self._failure = None, error
            super().redraw()

    def controls(self) -> list[list[Control]]:
        request, relatives = self._request, self._request.relatives()
        text = ", ".join(f"{k}={v!r}" for k, v in request.settings.items() if k != "dtype")
        first: list[Control] = []
        if relatives:
            first.append(
                Choice("operation", self._choose, request.name, relatives, label=say("operation"))
            )
        if hint := ", ".join(f"{name}=…" for name in request.setting_names()):
            words = say("settings")
            first.append(TextBox("settings", self._set, text, hint, 28, label=words, before=words))
        if self.hidden or not (self._workings and (count := self._workings.count)):
            return [first]
        go = partial(setattr, self, "_element")
        player = element_player(go, min(self._element, count), count)
        picks = [Pointer(f"pick {n}", partial(self._pick, n)) for n in self._workings.results]
        return [first, [player, *picks]]

    def draw(self) -> Scene:
        return self._scene_at(self._element)

    def describe(self) -> str:
        inputs = [t.shape_fact() for t in self._drawn_operands(None).values()]
        lines = [self._request.written(self._names), *inputs]
        if self.hidden:
            return "\n".join([*lines, say("What is the result's shape, and what does it hold?")])
        if self._workings is None:
            return "\n".join([*lines, str(self._failure)])
        workings = self._workings
        kind = phrase("{facts}, a view") if workings.plan.pieces else phrase("{facts}, a copy")
        lines += [say(kind, facts=tensor.shape_fact()) for tensor in workings.results.values()]
        formula = written_out(workings, workings.focus_on(self._element))
        return "\n".join([*lines, *formula, workings.notice])

    def frames(self) -> Iterator[tuple[Scene, float]]:
        count = self._workings.count if self._workings else 0
        for element in range(1, min(max(count, 1), MOST_FRAMES) + 1):
            yield self._scene_at(element), 1

    def _plan(self, request: Request) -> None:
        self._request = request
        self._operands = {k: replace(t, name=self._label(k)) for k, t in self.tensors.items()}
        self._workings, self._failure = None, None
        try:
            call = request.call(self._operands)
            self._operands, self._workings = call.operands, Workings(call)
        except REFUSALS as error:
            self._failure = error

    def _label(self, key: str) -> str:
        """A mask or an index that was written out in the call goes by its part in it."""
        name = self._names[key]
        return key if key in ("mask", "condition", "index") and "(" in name else name

    def _set(self, text: str) -> None:
        positional, settings = parse_arguments(text)
        if positional:
            raise InputError(say("Give each setting its name, as in dim=0"))
        dtype = {key: value for key, value in self._request.settings.items() if key == "dtype"}
        try:
            self._plan(self._request.with_settings(self._request.name, settings | dtype))
        except TypeError as error:
            raise InputError(str(error)) from None
        self._settings = self._request.settings

    def _choose(self, name: str) -> None:
        self._plan(self._request.turned_into(name, self._settings))

    def _pick(self, number: int, corners: list[list[int]]) -> None:
        assert self._workings
        results = self._workings.results
        before = sum(tensor.numel for n, tensor in results.items() if n < number)
        self._element = before + ravel(corners[-1], results[number].shape) + 1

    def _drawn_operands(self, focus: Focus | None) -> dict[str, ShownTensor]:
        keys = list(self._operands)
        keep = [keys.index(source.operand) for source in focus.recipe.sources] if focus else []
        places = drawn(fold(len(keys), MOST_OPERANDS, keep))
        return {keys[place]: self._operands[keys[place]] for place in places}

    def _scene_at(self, element: int) -> Scene:
        call = call_title(self._request.written(self._names))
        heading = column(counting_note(*self.tensors.values()), call)
        if self._workings is None or self.hidden:
            return column(heading, self._without_result(), gap=12)
        workings, focus = self._workings, self._workings.focus_on(element)
        operands = self._drawn_operands(focus)
        grids = traced_grids(workings, operands, focus)
        formula = column(*map(_wrapped, written_out(workings, focus)), gap=3)
        ending = window_in_storage(workings, focus), formula, sentence(workings.notice, 760)

        def arranged(low: bool) -> Scene:
            inputs = [_panel(tensor, grids[key]) for key, tensor in operands.items()]
            outputs = [_result_panel(workings, n, grids[n], low) for n in workings.results]
            outputs[:1] = [after_arrow(outputs[0] if outputs else sentence(say("no pieces")))]
            panels = flow(*inputs, self._left_out(), *outputs, gap=24)
            return column(heading, panels, *ending, gap=6 if low else 12)

        return tall_or_low(arranged)

    def _without_result(self) -> Scene:
        """A quiz's question, or the reason that the call fails."""
        tensors = list(self._drawn_operands(None).values())
        failure = None if self.hidden else self._failure
        reason = reason_of(failure) if failure else None
        inputs = [_panel(t, marked(compact_grid(t), t, reason, tensors)) for t in tensors]
        if failure is None:
            ending = question("result", say("which shape, which values?"))
        elif isinstance(failure, InputError):
            ending = after_arrow(column(title("result"), sentence(str(failure), 340)))
        else:
            ending = after_arrow(refusal("result", str(failure)))
        panels = flow(*inputs, self._left_out(), ending, gap=24)
        return column(panels, evidence(reason, tensors), gap=14)

    def _left_out(self) -> Scene:
        more = len(self._operands) - MOST_OPERANDS
        return sentence(
            say_count("and {count} other", "and {count} others", more) if more > 0 else ""
        )


def _panel(tensor: ShownTensor, cells: Scene, *badges: Scene) -> Scene:
    return column(title(tensor.name, *badges), cells, facts(tensor, "shape", "device"), gap=6)


def _result_panel(workings: Workings, number: int, cells: Scene, low: bool) -> Scene:
    tensor = workings.results[number]
    if not workings.plan.pieces:
        return _panel(tensor, cells, badge(say("copy"), "copy"))
    return titled(title(tensor.name, badge(say("view"), "view")), cells, geometry(tensor), low=low)


def _wrapped(line: str) -> Scene:
    """A line of a formula. One that is too long for the room breaks between terms."""
    whole = code(line, size=15)
    terms = re.split(r" (?=[+×=] )|(?<=\],) |(?<=\.,) ", line)
    return whole if whole.width <= room().width else flow(*(code(t, size=15) for t in terms), gap=9)
