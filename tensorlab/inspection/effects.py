"""Judge one operation by what it did to memory: view, copy or in place."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np

from tensorlab.inspection.instrument import LOOPS, SEALED
from tensorlab.inspection.libraries import RAW_BUFFERS, Buffer, Footprint, footprint, is_tensor
from tensorlab.inspection.operation import MOST_SHOWN, Operation
from tensorlab.inspection.search import Named, tensor_variables, tensors_in
from tensorlab.inspection.snapshots import Album
from tensorlab.inspection.steps import Step
from tensorlab.inspection.writes import Watch, selection

# numpy marks no name with an underscore. These write into their first argument.
_NUMPY_METHODS_THAT_WRITE = ("fill", "sort", "partition", "put")
_NUMPY_FUNCTIONS_THAT_WRITE = ("copyto", "putmask", "place", "fill_diagonal", "shuffle")


class Observation:
    """An operation, seen just before it runs so that its effect can be judged just after."""

    def __init__(self, operation: Operation, namespace: Mapping[str, Any], album: Album) -> None:
        self.operation, self.namespace, self.album = operation, namespace, album
        self.inputs = operation.inputs()
        self.variables = tensor_variables(namespace)
        if operation.is_library:
            buffers = _buffers(self.inputs)
            self.reachable = self.inputs + [v for v in self.variables if _lies_in(v[1], buffers)]
        else:
            self.reachable = operation.inputs(inside_objects=True) + self.variables
        self.watch = Watch(self.reachable)
        self.before = album.take(operation.shown_inputs())

    def step(self, source: str, value: object) -> Step | None:
        """What the operation did, now that it has given `value`. None if no tensor is affected."""
        results = self._results(value)
        fresh = self._new_buffers(results)
        written = self.watch.written()
        target = self._declared_target(value)
        if target or (written and (not fresh or isinstance(self.operation.node, LOOPS))):
            step = Step(source, "in place", self.before)
            self._add_write(step, target or written[0])
        elif results:
            step = Step(source, "copy" if fresh else "view", results=len(results))
            self._add_results(step, results, fresh)
            if written:
                self._add_changes(step, None)
        else:
            return None
        step.summarised = self._is_summarised()
        return step

    def _results(self, value: object) -> list[Named]:
        if isinstance(self.operation.node, LOOPS):
            known = {id(tensor) for _, tensor in self.variables}
            return [v for v in tensor_variables(self.namespace) if id(v[1]) not in known]
        if isinstance(value, np.generic) and self.inputs and self.operation.is_library:
            value = np.asarray(value)  # numpy hands out single elements as copies
        pieces = value if isinstance(value, list | tuple) else [value]
        return tensors_in(("result", piece) for piece in pieces)

    def _new_buffers(self, results: list[Named]) -> list[Buffer]:
        old = _buffers(self.reachable + self._borrowable_bytes())
        new = [result for result in results if not _lies_in(result[1], old)]
        return list(dict.fromkeys(_buffers(new)))

    def _borrowable_bytes(self) -> list[Named]:
        """What `frombuffer` would make a view of."""
        return [
            (operand.source, np.frombuffer(operand.value, np.uint8))
            for operand in self.operation.operands
            if isinstance(operand.value, RAW_BUFFERS)
        ]

    def _declared_target(self, value: object) -> Named | None:
        """The tensor that the code says it writes to, even if no value turns out different."""
        operation = self.operation
        if not (operation.is_library and self.inputs):
            return None
        first, name = self.inputs[0], operation.name
        if isinstance(operation.node, ast.AugAssign):
            updated = operation.operands[-2]
            if self._index() is not None:
                return first
            return (updated.source, value) if value is updated.value and is_tensor(value) else None
        if outs := tensors_in([("out", operation.keywords.get("out"))]):
            return next(named for named in self.inputs if named[1] is outs[0][1])
        is_numpy_method = isinstance(operation.operands[0].value, np.ndarray)
        writers = _NUMPY_METHODS_THAT_WRITE if is_numpy_method else _NUMPY_FUNCTIONS_THAT_WRITE
        writes = name == "setitem" or name in writers or (name.endswith("_") and value is first[1])
        return first if writes else None

    def _index(self) -> tuple[Any, ...] | None:
        """The index in `x[index] = v` or `x[index] += v`, where `x` is a tensor."""
        node, operands = self.operation.node, self.operation.operands
        target = node.target if isinstance(node, ast.AugAssign) else node
        if not (isinstance(target, ast.Subscript) and is_tensor(operands[0].value)):
            return None
        index = operands[1].value
        return index if isinstance(index, tuple) else (index,)

    def _add_results(self, step: Step, results: list[Named], fresh: list[Buffer]) -> None:
        for buffer in fresh:
            self.album.note_new_storage(buffer)
        step.nbytes = sum(buffer.stop - buffer.start for buffer in fresh)
        # Together, so that two libraries' parts of one buffer are numbered as one storage.
        snapshots = self.album.take(self.operation.shown_inputs() + results[:MOST_SHOWN])
        step.before, step.after = snapshots[: len(self.before)], snapshots[len(self.before) :]

    def _add_write(self, step: Step, target: Named) -> None:
        changed = self._add_changes(step, target if self.operation.is_library else None)
        shown = dict([target, *changed])
        step.after = self.album.take(list(shown.items())[:MOST_SHOWN])

    def _add_changes(self, step: Step, target: Named | None) -> list[Named]:
        region, exact = self._region(target[1]) if target else (None, False)
        changed, doubtful = self.watch.changes(region, exact=exact)
        if target:  # its other operands are expressions, and only variables are of interest
            others = {name for name, _ in self.variables} - {target[0]}
            changed = [named for named in changed if named[0] in others]
            doubtful = [named for named in doubtful if named[0] in others]
        step.also_changed = [name for name, _ in changed]
        step.may_have_changed = [name for name, _ in doubtful]
        return changed

    def _region(self, target: object) -> tuple[Footprint, bool]:
        """Where the write fell, and whether it is known to have covered all of that."""
        index = self._index()
        if index is None:
            return footprint(target), isinstance(self.operation.node, ast.AugAssign)
        selected = selection(target, index)
        return selected or footprint(target), selected is not None

    def _is_summarised(self) -> bool:
        node = self.operation.node
        return isinstance(node, SEALED) or (
            isinstance(node, ast.Call) and not self.operation.is_library
        )


def _buffers(tensors: list[Named]) -> list[Buffer]:
    return [footprint(tensor).buffer for _, tensor in tensors]


def _lies_in(tensor: object, buffers: list[Buffer]) -> bool:
    own = footprint(tensor).buffer
    return any(own.meets(buffer) for buffer in buffers)
