"""Random programs of views, indexing and in-place writes.

A program makes a tensor and takes 3 to 10 steps, some of them illegal; sizes 0 and 1 are comparing.
After each step the module must agree on the exception class (a subclass will do) and on the new
tensor's shape, dtype, values, strides, storage offset, is_contiguous(), repr and the earlier
tensors that share its storage. After a write, it must agree on the values of every tensor.

Numbers that locate no element are ignored: the strides of size-1 dimensions, and the strides and
offset of empty tensors.

Steps that PyTorch deprecates or leaves
undefined (overlapping writes that it does not detect, duplicate indices in an assignment) are
never generated. Failing programs are shrunk and printed as runnable Python.
"""

import functools
import json
import math
import random
import re
import warnings
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import NamedTuple

import pytest

from tests.oracle import comparing
from tests.oracle.comparing import Check, Outcome, Scope

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

SIZES = [0, *[1] * 4, *[2] * 6, *[3] * 5, *[4] * 3, 6]
DTYPES = [*["int64"] * 6, "float32", "float32", "float64", "int32"]
MOST_ELEMENTS, MOST_DIMS = 150, 6
SLIP = 0.04  # how often an argument is wrong on purpose


class Step(NamedTuple):
    """One line of a program. It either defines `name` or writes into `name[where]`."""

    code: str
    name: str
    where: str | None = None
    source: str | None = None  # the tensor that a write reads, if it belongs to the program


Program = list[tuple[Step, Outcome]]


class Dice(random.Random):
    """Random arguments and steps, mostly legal ones."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def position(self, size: int) -> int:
        """An index or a dimension, of either sign."""
        if self.chance(SLIP):
            return self.choice([size, -size - 1])
        return self.randrange(-size, size) if size else 0

    def factors(self, numel: int) -> tuple[int, ...]:
        """A shape for view or reshape."""
        shape = []
        for _ in range(self.randint(0, 3)):
            shape.append(self.choice([n for n in range(1, 13) if numel % n == 0]))
            numel //= shape[-1]
        if numel != 1 or self.chance(0.5):
            shape.append(numel + self.chance(SLIP))
        for probability in (0.3, SLIP):
            if shape and self.chance(probability):
                shape[self.randrange(len(shape))] = -1
        return tuple(self.sample(shape, len(shape)))

    def slicing(self, size: int) -> str:
        start = self.choice(["", "", "", 0, 1, -2, self.randint(-size - 1, size + 1)])
        stop = self.choice(["", "", "", size, -1, self.randint(-size - 1, size + 1)])
        step = self.choice([0, -1]) if self.chance(SLIP) else self.choice([1, 1, 1, 2, 2, 3])
        return f"{start}:{stop}" + (f":{step}" if step != 1 else "")

    def mask(self, shape: Sequence[int]) -> str:
        shape = tuple(size + self.chance(SLIP) for size in shape)
        flags = [self.chance(0.6) for _ in range(math.prod(shape))]
        flat = f"torch.tensor({flags}, dtype=torch.bool)"
        return flat if len(shape) == 1 else f"{flat}.reshape({shape})"

    def index(self, shape: Sequence[int], advanced: bool) -> str:
        if advanced and self.chance(0.2):
            return self.mask(shape[: self.randint(1, len(shape) + 1)])
        count = min(self.randint(1, len(shape) + 1), len(shape))
        from_end = self.chance(0.25)
        sizes = [*(shape[len(shape) - count :] if from_end else shape[:count])]
        sizes += [2] * self.chance(SLIP)
        length = self.choice([0, 1, 2, 2, 2, 3, 3])
        kinds = ["int", "slice", "slice", ":"] + ["list", "list", "tensor", "mask"] * advanced
        parts = []
        for size in sizes:
            kind = self.choice(kinds)
            if kind in ("list", "tensor"):
                items = [self.position(size) for _ in range(length)]
                column = self.choice(["", "[:, None]"])
                tensor = f"torch.tensor({items}, dtype=torch.int64){column}"
                parts.append(str(items) if kind == "list" else tensor)
            elif kind == "mask":
                parts.append(self.mask([size]))
            elif kind == "int":
                parts.append(str(self.position(size)))
            else:
                parts.append(self.slicing(size) if kind == "slice" else ":")
        if from_end or self.chance(0.1):
            parts.insert(0 if from_end else self.randint(0, len(parts)), "...")
        while self.chance(0.15):
            parts.insert(self.randint(0, len(parts)), "None")
        return ", ".join(parts) or "()"

    def suffix(self, tensor: torch.Tensor) -> str:
        """A method call or subscript that makes a new tensor from this one."""
        shape, ndim = tuple(tensor.shape), tensor.ndim
        dim, other = self.position(ndim), self.position(ndim)
        size = shape[dim % ndim] if ndim else 1
        if self.chance(0.3):
            return f"[{self.index(shape, advanced=self.chance(0.4))}]"
        methods = "view reshape permute transpose " * 2 + "expand unsqueeze squeeze narrow unfold"
        methods += " diagonal" * (ndim > 1 or self.chance(0.2))
        match method := self.choice(f"{methods} as_strided flatten contiguous clone".split()):
            case "view" | "reshape":
                return f".{method}({self.factors(tensor.numel())})"
            case "permute":
                order = [d - ndim * self.chance(0.2) for d in self.sample(range(ndim), ndim)]
                return f".permute({(*order[1:], dim) if self.chance(SLIP) else tuple(order)})"
            case "transpose":
                return f".transpose({dim}, {other})"
            case "expand":
                lead = [-1 if self.chance(SLIP) else self.choice(SIZES)] * self.chance(0.5)
                grow = [n == 1 or self.chance(SLIP) for n in shape]
                rest = [
                    self.choice(SIZES if g else [n, -1]) for n, g in zip(shape, grow, strict=True)
                ]
                return f".expand({(*lead, *rest)})"
            case "unsqueeze":
                return f".unsqueeze({self.position(ndim + 1)})"
            case "squeeze":
                return f".squeeze({self.choice(['', dim])})"
            case "narrow":
                start = self.position(size)
                room = size - start % max(size, 1)
                return f".narrow({dim}, {start}, {self.length(room)})"
            case "unfold":
                step = 0 if self.chance(SLIP) else self.randint(1, 3)
                return f".unfold({dim}, {self.length(size)}, {step})"
            case "diagonal":
                dims = (
                    self.sample(range(ndim), 2) if ndim > 1 and self.chance(0.8) else (dim, other)
                )
                return f".diagonal({self.choice([0, 0, 0, 1, -1, 2, -3])}, {dims[0]}, {dims[1]})"
            case "as_strided":
                sizes = tuple(self.choice(SIZES[:16]) for _ in range(self.randint(0, 3)))
                strides = tuple(-1 if self.chance(SLIP) else self.randint(0, 3) for _ in sizes)
                inherit = tensor.numel() and self.chance(0.5)
                return f".as_strided{(sizes, strides, *([] if inherit else [self.randint(0, 2)]))}"
            case "flatten":
                return self.choice([".flatten()", f".flatten({dim})", f".flatten({dim}, {other})"])
        return f".{method}()"

    def length(self, room: int) -> int:
        if self.chance(2 * SLIP):
            return self.choice([0, 0, -1, room + 1])
        return self.randint(min(1, room), room)

    def write(self, name: str, scope: Scope) -> Step:
        assign = self.chance(0.6)
        index = self.index(scope[name].shape, advanced=self.chance(0.5)) if assign else "..."
        try:
            shape = tuple(comparing.evaluate(f"{name}[{index}]", scope).shape)
        except Exception:
            shape = ()
        source = None
        if self.chance(0.4):
            value = str(self.choice([-7, -1, 0, 2, 99, 0.5]))
        elif self.chance(0.3):
            fitting = [n for n in names_in(scope) if scope[n].shape == shape]
            value = source = self.choice(fitting or names_in(scope))
        else:
            shape = shape[self.choice([0, 0, 1]) :]
            shape = tuple(1 if self.chance(0.15) else n + self.chance(SLIP) for n in shape)
            numbers = f"torch.arange(100, {100 + math.prod(shape)}, dtype={scope[name].dtype})"
            value = f"{numbers}.reshape({shape})"
        if assign:
            code = f"{name}[{index}] {self.choice(['=', '=', '=', '+='])} {value}"
        elif value.startswith("t"):
            code = name + self.choice([f".add_({value})", f".copy_({value})", f" -= {value}"])
        else:
            calls = [f".add_({value})", f".fill_({value})", f" *= {value}", ".zero_()"]
            code = name + self.choice(calls)
        return Step(code, name, index, source)

    def step(self, scope: Scope) -> Step:
        names = names_in(scope)
        if not names:
            shape = tuple(
                self.choice(SIZES) for _ in range(self.choice([0, 1, 2, 2, 2, 3, 3, 3, 4]))
            )
            numbers = f"torch.arange({math.prod(shape)}, dtype=torch.{self.choice(DTYPES)})"
            return Step(f"t0 = {numbers}.reshape({shape})", "t0")
        # Mostly go on from the newest tensor, but do not linger on empty ones.
        name = names[-1] if self.chance(0.75 if scope[names[-1]].numel() else 0.3) else ""
        name = name or self.choice(names)
        if self.chance(0.25):
            return self.write(name, scope)
        return Step(f"t{len(names)} = {name}{self.suffix(scope[name])}", f"t{len(names)}")


def names_in(scope: Scope) -> list[str]:
    return [name for name in scope if name[1:].isdigit()]


def whole_storage(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.as_strided((tensor.untyped_storage().nbytes() // tensor.element_size(),), (1,), 0)


def addresses(tensor: torch.Tensor) -> torch.Tensor:
    """The position in storage of each element."""
    positions = torch.arange(len(whole_storage(tensor)))
    return positions.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def overlaps(step: Step, scope: Scope) -> bool:
    """Whether a write hits one element twice, or hits an element that it also reads."""
    target = scope[step.name]
    try:
        hit = comparing.evaluate(f"at[{step.where}]", {"torch": torch, "at": addresses(target)})
    except Exception:
        return True  # the index is illegal, so the step is kept only if the write fails too
    written = set(hit.flatten().tolist())
    if len(written) < hit.numel():
        return True
    if step.source is None or (step.source, step.where) == (step.name, "..."):
        return False
    source = scope[step.source]
    if source.untyped_storage().data_ptr() != target.untyped_storage().data_ptr():
        return False
    return not written.isdisjoint(addresses(source).flatten().tolist())


@functools.cache
def printed(numbers: str, shape: tuple[int, ...], dtype: torch.dtype) -> str:
    """PyTorch's repr, remembered because it is slow. Numbers come as text since -0.0 == 0.0."""
    return repr(torch.tensor(json.loads(numbers), dtype=dtype).reshape(shape))


def record(step: Step, scope: Scope) -> Outcome | None:
    """Take a step under PyTorch. If it is not a fair test, undo it and return None."""
    name, writes = step.name, step.where is not None
    with warnings.catch_warnings(record=True) as deprecations:
        warnings.simplefilter("always")
        if writes:
            storage, hazard = whole_storage(scope[name]), overlaps(step, scope)
            before = storage.clone()
        error = comparing.execute(step.code, scope)
    if writes:
        if deprecations or (not storage.equal(before) if error else hazard):
            storage.copy_(before)
            return None
        return Outcome(error, comparing.observe((f"{n}.tolist()" for n in names_in(scope)), scope))
    if error:
        return None if deprecations or isinstance(error, NameError) else Outcome(error, [])
    tensor = scope[name]
    if deprecations or tensor.numel() > MOST_ELEMENTS or tensor.ndim > MOST_DIMS:
        del scope[name]
        return None
    expressions = [*comparing.metadata(name), f"{name}.tolist()", f"{name}.is_contiguous()"]
    expressions += comparing.layout(name, scope) + comparing.sharing(name, names_in(scope), scope)
    text = printed(json.dumps(tensor.tolist()), tuple(tensor.shape), tensor.dtype)
    return Outcome(None, [*comparing.observe(expressions, scope), Check(f"repr({name})", text)])


def generate(seed: int, number: int) -> Program:
    dice, scope = Dice(f"{seed}/{number}"), comparing.new_scope(torch)
    program: Program = []
    length = 1 + dice.randint(3, 10)
    while len(program) < length:
        step = dice.step(scope)
        if outcome := record(step, scope):
            program.append((step, outcome))
    return program


def rerecord(steps: list[Step]) -> Program:
    """Record edited steps, up to the first that is no longer a fair test."""
    scope = comparing.new_scope(torch)
    program: Program = []
    for step in steps:
        used = re.findall(r"\bt\d+\b", step.code)[step.where is None :]
        if not scope.keys() >= set(used) or not (outcome := record(step, scope)):
            break
        program.append((step, outcome))
    return program


def failure(program: Program, module: ModuleType) -> tuple[Program, str] | None:
    """The program up to the first step on which the module differs, and how it differs."""
    scope = comparing.new_scope(module)
    for i, (step, outcome) in enumerate(program):
        if report := comparing.difference(step.code, outcome, scope):
            return program[: i + 1], report
    return None


def shorter(steps: list[Step]) -> Iterator[list[Step]]:
    """Yield the program without each step in turn; users of its result get its input instead."""
    for i in reversed(range(1, len(steps) - 1)):
        later = steps[i + 1 :]
        yield steps[:i] + later
        if steps[i].where is None:
            old, new = re.findall(r"\bt\d+\b", steps[i].code)
            swap = functools.partial(re.sub, rf"\b{old}\b", new)
            edited = [Step(swap(c), swap(n), at, s and swap(s)) for c, n, at, s in later]
            yield steps[:i] + edited


def shrunk(program: Program, module: ModuleType) -> str:
    """The shortest version of a failing program that still fails, as a script."""
    program, report = failure(program, module) or (program, "# passed when it was run again")
    for steps in shorter([step for step, _ in program]):
        if found := failure(rerecord(steps), module):
            return shrunk(found[0], module)
    lines = [f"import {module.__name__} as torch"]
    for i, (step, outcome) in enumerate(program, 1):
        caught = outcome.error and (i < len(program) or report.startswith("print"))
        lines.append(f"try: {step.code}\nexcept Exception: pass" if caught else step.code)
    return "\n".join([*lines, report])
