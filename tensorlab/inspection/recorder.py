"""Follow instrumented code as it runs, and turn its operations into steps."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from tensorlab.inspection.context import Context
from tensorlab.inspection.effects import Observation
from tensorlab.inspection.failures import failed_step
from tensorlab.inspection.instrument import COMPREHENSIONS, LOOPS, SEALED
from tensorlab.inspection.libraries import is_tensor
from tensorlab.inspection.operation import Operand, Operation
from tensorlab.inspection.questions import Questioner
from tensorlab.inspection.snapshots import Album
from tensorlab.inspection.steps import Step, Trace

T = TypeVar("T")

_OPERATORS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.Attribute)


@dataclass
class Frame:
    """A node that has been entered and not yet left."""

    operation: Operation
    observation: Observation | None = None
    stored: Any = None  # what `a[i] += v` put back
    resized: ast.AST | None = None  # the `a` of numpy's `a.resize(...)`


class Recorder:
    """The public methods are the hooks that `instrument` writes into the code."""

    def __init__(self, code: str, namespace: dict[str, Any]) -> None:
        tree = ast.parse(code)
        self.trace = Trace()
        self._context = Context(tree)
        self.questioner = Questioner(self._context)
        self._code, self._tree, self._namespace = code, tree, namespace
        self._nodes = list(ast.walk(tree))
        self._frames: list[Frame] = []
        self._album = Album()
        self._reported: Exception | None = None

    @contextmanager
    def statement(self, number: int) -> Iterator[None]:
        depth = len(self._frames)
        frame = self.enter(number)
        try:
            yield
        except Exception as error:
            self._fail(error)
            raise
        else:
            self._end_statement(frame)
        finally:
            del self._frames[depth:]

    def enter(self, number: int) -> Frame:
        node = self._nodes[number]
        frame = Frame(Operation(node))
        self._frames.append(frame)
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            frame.operation.operands = self._variables_named_in(node.target)
        if isinstance(node, SEALED):
            frame.operation.operands = self._variables_named_in(node)
        if isinstance(node, LOOPS + COMPREHENSIONS):
            self._start(frame)
        return frame

    def leave(self, frame: Frame, value: T) -> T:
        self._hand_up(self._close(frame, value))
        return value

    def items_to_set(self, frame: Frame, container: Any) -> _Place:
        """Stand for `x` in `x[index] = value`."""

        def put(index: Any, value: Any) -> None:
            self._add_assigned_value(frame, value)
            self._start(frame)
            container[index] = value
            self._close(frame, None)

        return _Place(partial(operator.getitem, container), put)

    def items_to_update(self, container: Any) -> _Place:
        """Stand for `x` in `x[index] += value`."""
        return self._to_update(container, operator.getitem, operator.setitem)

    def attributes_to_update(self, owner: Any) -> _Place:
        """Stand for `x` in `x.name += value`."""
        return self._to_update(owner, getattr, setattr)

    def _to_update(self, owner: Any, read: Callable[..., Any], write: Callable[..., Any]) -> _Place:
        frame = self._frames[-1]
        assert isinstance(frame.operation.node, ast.AugAssign)
        target = frame.operation.node.target

        def get(key: Any) -> Any:
            value = read(owner, key)
            frame.operation.operands.append(Operand(target, value))
            return value

        def put(key: Any, value: Any) -> None:
            frame.stored = value
            write(owner, key, value)

        return _Place(get, put)

    def _add_assigned_value(self, frame: Frame, value: object) -> None:
        statement = self._statement_assigning(frame.operation.node)
        node = statement.value if statement and statement.value else ast.Name("value")
        frame.operation.operands.append(Operand(node, value))

    def _start(self, frame: Frame) -> None:
        """The operands are all in, and the operation itself is about to run."""
        operation = frame.operation
        operation.started = True
        if operation.name == "resize" and isinstance(operation.operands[0].value, np.ndarray):
            # numpy will not resize an array that anyone else holds, so we must look away.
            frame.resized = operation.operands[0].node
            operation.operands.clear()
        elif operation.is_library or isinstance(operation.node, (ast.Call, *SEALED)):
            frame.observation = Observation(operation, self._namespace, self._album)

    def _close(self, frame: Frame, value: object) -> Operand:
        operation, node = frame.operation, frame.operation.node
        if isinstance(node, _OPERATORS) and not operation.started and operation.name != "grad":
            self._start(frame)  # late, but these write nothing. And `.grad` is only a look-up.
        step = self._record(frame, value)
        self._frames.pop()
        spelt_out = isinstance(node, ast.List | ast.Tuple) and not any(
            isinstance(item, ast.Starred) for item in node.elts
        )
        items = operation.operands if spelt_out else []
        return Operand(node, value, items, _maker(operation, step))

    def _hand_up(self, operand: Operand) -> None:
        parent = self._frames[-1]
        parent.operation.operands.append(operand)
        if operand.node is _last_operand(parent.operation.node):
            self._start(parent)

    def _end_statement(self, frame: Frame) -> None:
        node = frame.operation.node
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            frame.stored = self._namespace[node.target.id]
        if pieces := self._unpacked(frame.operation):
            self._start(frame)
            frame.stored = pieces
        self._record(frame, frame.stored)
        if isinstance(node, ast.Expr) and node is self._tree.body[-1]:
            self.trace.value = frame.operation.operands[0].value

    def _unpacked(self, operation: Operation) -> list[Any]:
        """What `q, k, v = tensor` has just put in its variables."""
        match operation.node:
            case ast.Assign(targets=[ast.Tuple(targets) | ast.List(targets)]):
                if is_tensor(operation.operands[0].value):
                    places = [t.value if isinstance(t, ast.Starred) else t for t in targets]
                    return [self._namespace[p.id] for p in places if isinstance(p, ast.Name)]
        return []

    def _record(self, frame: Frame, value: object) -> Step | None:
        if frame.resized:
            arrays = Operation(frame.resized, self._variables_named_in(frame.resized)).inputs()
            after = self._album.take(arrays[:1])
            self.trace.append(Step(self._source(frame.operation.node), "in place", after=after))
        if frame.observation is None:
            return None
        step = frame.observation.step(self._source(frame.operation.node), value)
        if step:
            self._name_result(step, frame.operation.node)
            self.questioner.consider(step, frame.operation, value)
            self.trace.append(step)
        return step

    def _name_result(self, step: Step, node: ast.AST) -> None:
        """In `y = x.T`, call the result `y`. In `q, k = x`, call the two `q` and `k`."""
        match self._context.parents.get(node), step.after:
            case ast.Assign(targets=[ast.Name(name)]), [result] if step.effect != "in place":
                step.after = [replace(result, name=name)]
        match node:
            case ast.Assign(targets=[ast.Tuple(targets)]) if len(targets) == step.results:
                pairs = zip(step.after, targets, strict=False)
                step.after = [replace(piece, name=ast.unparse(t)) for piece, t in pairs]

    def _fail(self, error: Exception) -> None:
        """Blame the innermost open node, once, however many statements the error passes through."""
        if error is self._reported:
            return
        self._reported = error
        operation = self._frames[-1].operation
        operation.started |= isinstance(operation.node, _OPERATORS) and operation.name != "setitem"
        source = self._source(operation.node)
        self.trace.append(failed_step(source, operation, error, self._album))

    def _source(self, node: ast.AST) -> str:
        statement = self._statement_assigning(node)
        text = ast.get_source_segment(self._code, statement or node) or ""
        is_one_target_of_several = Operation(node).name == "setitem" and not statement
        return f"{text} = …" if is_one_target_of_several else text

    def _statement_assigning(self, node: ast.AST) -> ast.Assign | ast.AnnAssign | None:
        """The statement `node = value`, if `node` is its only target."""
        match self._context.parents.get(node):
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) as statement:
                return statement if target is node else None
        return None

    def _variables_named_in(self, node: ast.AST) -> list[Operand]:
        names = {part.id: part for part in ast.walk(node) if isinstance(part, ast.Name)}
        known = self._namespace
        return [Operand(part, known[name]) for name, part in names.items() if name in known]


@dataclass
class _Place:
    """The target of an assignment, which passes each read and write on to a function."""

    get: Callable[..., Any]
    put: Callable[[Any, Any], None]

    def __getitem__(self, key: Any) -> Any:
        return self.get(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.put(key, value)


def _last_operand(node: ast.AST) -> ast.AST | None:
    """For a node that may write, the operand that Python evaluates just before it does."""
    if isinstance(node, ast.AugAssign):
        return node.value
    if isinstance(node, ast.Assign) and isinstance(node.targets[-1], ast.Attribute):
        return node.targets[-1].value  # `x.data = y`, or numpy's `a.shape = (2, 6)`
    if not isinstance(node, ast.Call):
        return None
    callee = node.func.value if isinstance(node.func, ast.Attribute) else node.func
    last = [callee, *node.args, *node.keywords][-1]
    return last.value if isinstance(last, ast.Starred | ast.keyword) else last


def _maker(operation: Operation, step: Step | None) -> ast.AST | None:
    """A copy makes a temporary storage. Views of it, and writes to it, stay on that storage."""
    if step is None or step.summarised:
        return None
    if step.effect == "copy":
        return operation.node
    tensors = operation.tensor_operands
    return tensors[0].made_by if tensors and "out" not in operation.keywords else None
