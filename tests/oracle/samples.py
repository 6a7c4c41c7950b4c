"""The samples of PyTorch's own operator database, as code that tensorlab can run too.

The operators are those in operators.txt. A value sample passes when every form that PyTorch has for
it (function, method, operator, in-place, out=) agrees with PyTorch on dtype, shape, values,
memory shared with an input, strides, offset, and the inputs' values afterwards.
Where PyTorch refuses a form, such as sin_() on integers, so must the module. An error sample
passes when the module raises PyTorch's exception class or a subclass.

Values are not compared for uninitialised or random results, nor for indices among tied
elements where PyTorch promises no order, nor the signs of singular vectors and eigenvectors.
 Samples that need complex numbers, bfloat16, sparse
tensors or another device are skipped.
"""

import functools
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pytest

from tests.oracle import comparing
from tests.oracle.comparing import Check, Outcome, Scope

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

DEFAULT_DTYPES = [torch.float32, torch.int64]
DTYPES = [*DEFAULT_DTYPES, torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32]
DTYPES += [torch.float16, torch.float64]
TOLERANCES = {torch.float16: (1e-2, 1e-2), torch.float32: (1e-4, 2e-5), torch.float64: (1e-7, 1e-8)}
LARGEST_INPUT = 10_000

ARBITRARY_VALUES = ("empty", "rand")  # prefixes of operator names
ARBITRARY_TIES = {"sort", "argsort", "topk", "median", "mode"}
# A singular vector or an eigenvector is as good with its sign flipped, and LAPACKs differ in that.
ARBITRARY_SIGNS = {"svd", "linalg.svd", "linalg.eigh"}
SWAPPED = {"where", "einsum", "nn.functional.embedding"}
RANDOM = ("dropout", "dropout2d", "attention")  # suffixes of operator names
LAPACKS_LAYOUT = {"linalg.lstsq", "linalg.solve"}  # see docs/differences.md
UNARY = {"neg": "-", "bitwise_not": "~"}
BINARY = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "matmul": "@"}
AUGMENTED = {"add": "+", "sub": "-", "mul": "*", "div": "/", "floor_divide": "//", "pow": "**"}
AUGMENTED |= {"remainder": "%", "bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "^"}


class Unsupported(Exception):
    """The sample is out of scope."""


class Trial(NamedTuple):
    """One form of one sample: code that builds the inputs, the call, and PyTorch's outcome."""

    setup: str
    call: str
    expected: Outcome


class Result(NamedTuple):
    """How one sample went: `script` is empty if it passed."""

    name: str
    kind: str
    script: str


def tensors_in(value: Any, name: str = "") -> Iterator[tuple[str, torch.Tensor]]:
    """Yield each tensor in a nested value, with the expression that reaches it from `name`."""
    if isinstance(value, torch.Tensor):
        yield name, value
    elif isinstance(value, tuple | list):
        fields = getattr(value, "__match_args__", ())
        for i, item in enumerate(value):
            yield from tensors_in(item, f"{name}.{fields[i]}" if fields else f"{name}[{i}]")


def is_function(name: str) -> bool:
    """Whether `torch.<name>` can be called. The name may have dots, as `linalg.svd` has."""
    return callable(
        functools.reduce(lambda at, part: getattr(at, part, None), name.split("."), torch)
    )


def tensor_source(tensor: torch.Tensor, permuted: bool = False) -> str:
    """Source for a tensor with these values: contiguous, or else transposed or with gaps."""
    if tensor.numel() == 0:
        return f"torch.zeros({tuple(tensor.shape)}, dtype={tensor.dtype})"
    if permuted and sum(size > 1 for size in tensor.shape) > 1:
        order = tuple(reversed(range(tensor.ndim)))
        return f"{tensor_source(tensor.permute(order))}.permute{order}"
    if permuted:
        return f"{tensor_source(torch.stack([torch.zeros_like(tensor), tensor], -1))}[..., 1]"
    return f"torch.tensor({tensor.tolist()}, dtype={tensor.dtype})"


class Sample:
    """A sample of the database, translated into source code."""

    def __init__(self, op: Any, sample: Any, permuted: bool, grad: bool) -> None:
        self.op, self.name, self.permuted, self.grad = op, op.name, permuted, grad
        self.lines: list[str] = []
        self.names: dict[int, str] = {}  # by id() of the tensor
        self.storages: dict[int, str] = {}  # by address
        found = tensors_in([sample.input, sample.args, list(sample.kwargs.values())])
        tensors = {id(tensor): tensor for _, tensor in found}.values()
        if any(t.dtype not in DTYPES or t.layout != torch.strided or not t.is_cpu for t in tensors):
            raise Unsupported
        if str(sample.kwargs.get("device", "cpu")) != "cpu":
            raise Unsupported
        self.users = Counter(t.untyped_storage().data_ptr() for t in tensors)
        self.args = [self.literal(value) for value in (sample.input, *sample.args)]
        self.kwargs = [f"{key}={self.literal(value)}" for key, value in sample.kwargs.items()]
        self.setup = "\n".join(self.lines + ["torch.manual_seed(0)"] * op.name.endswith(RANDOM))
        self.has_self = isinstance(sample.input, torch.Tensor)
        if not self.has_self and not is_function(self.name):
            raise Unsupported  # a method of a Python number
        unstable = self.name in ARBITRARY_TIES and not sample.kwargs.get("stable")
        self.tied = unstable and sample.input.unique().numel() < sample.input.numel()

    def literal(self, value: Any) -> str:
        if isinstance(value, torch.Tensor):
            return self.names.get(id(value)) or self.define(value)
        if isinstance(value, tuple | list):
            items = ", ".join(self.literal(item) for item in value)
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if isinstance(value, complex) or (isinstance(value, torch.dtype) and value not in DTYPES):
            raise Unsupported
        if isinstance(value, torch.layout) and value != torch.strided:
            raise Unsupported
        if isinstance(value, torch.device):
            return repr(str(value))
        return repr(value.item() if isinstance(value, np.generic) else value)

    def define(self, tensor: torch.Tensor) -> str:
        """Add a line that rebuilds the tensor, keeping its strides and any shared storage."""
        storage = tensor.untyped_storage()
        address, length = storage.data_ptr(), storage.nbytes() // tensor.element_size()
        if length > LARGEST_INPUT:
            raise Unsupported
        plain = tensor.is_contiguous() and length == tensor.numel() and self.users[address] == 1
        if plain or tensor.numel() == 0:
            source = tensor_source(tensor, self.permuted)
        else:
            if address not in self.storages:
                self.storages[address] = f"base{len(self.storages)}"
                flat = tensor_source(tensor.as_strided((length,), (1,), 0))
                self.lines.append(f"{self.storages[address]} = {flat}")
            geometry = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
            source = f"{self.storages[address]}.as_strided{geometry}"
        if self.grad and tensor.requires_grad:
            source += ".requires_grad_()"
        name = self.names[id(tensor)] = f"x{len(self.names)}"
        self.lines.append(f"{name} = {source}")
        return name

    def forms(self) -> Iterator[str]:
        """Yield each way to write the call, the main one first."""
        name, (first, *rest) = self.name, self.args
        if name == "T":
            yield f"result = {first}.T"
        elif name == "__getitem__":
            yield f"result = {first}[{rest[0]}]"
        elif is_function(name):
            swapped = name in SWAPPED and rest  # the database lists these second
            args = [rest[0], first, *rest[1:]] if swapped else self.args
            yield f"result = torch.{name}({', '.join(args + self.kwargs)})"
        if not self.has_self or name in ("T", "__getitem__"):
            return
        for method in (name, f"{name}_"):
            if hasattr(torch.Tensor, method):
                yield f"result = {first}.{method}({', '.join(rest + self.kwargs)})"
        if name in UNARY:
            yield f"result = {UNARY[name]}{first}"
        if len(rest) == 1 and not self.kwargs and name in BINARY | AUGMENTED:
            yield f"result = {first} {(BINARY | AUGMENTED)[name]} {rest[0]}"
            if name in AUGMENTED:
                yield f"result = {first}\nresult {AUGMENTED[name]}= {rest[0]}"

    def run(self, call: str) -> tuple[Scope, Exception | None]:
        scope = comparing.new_scope(torch)
        exec(comparing.compiled(self.setup, "exec"), scope)
        error = comparing.execute(call, scope)
        if any(t.dtype not in DTYPES for _, t in tensors_in(scope.get("result"))):
            raise Unsupported
        return scope, error

    def settled(self, name: str, scope: Scope) -> str:
        """The part of a result that the mathematics decides."""
        if self.name not in ARBITRARY_SIGNS or name.endswith((".S", ".eigenvalues")):
            return name
        rank = min(scope["x0"].shape[-2:])  # the vectors beyond these only fill up the space
        return f"{name}{'.mT' * name.endswith('.Vh')}[..., :{rank}].abs()"

    def record(self, call: str) -> Trial:
        """Run one form under PyTorch and note everything that the module has to reproduce."""
        scope, error = self.run(call)
        if error:
            return Trial(self.setup, call, Outcome(error, []))
        result, inputs = scope["result"], list(self.names.values())
        outputs = dict(tensors_in(result, "result"))
        checks = []
        if isinstance(result, tuple | list):
            checks += comparing.observe(["isinstance(result, tuple | list)", "len(result)"], scope)
        elif not outputs:
            checks += comparing.observe(["type(result)", "repr(result)"], scope)
        for i, name in enumerate(outputs):
            checks += comparing.observe(comparing.metadata(name), scope)
            tied_indices = self.tied and (i == 1 or self.name == "argsort")
            if not tied_indices and not self.name.startswith(ARBITRARY_VALUES):
                settled = self.settled(name, scope)
                checks.append(values(settled, eval(settled, scope)))
            checks += comparing.observe(comparing.sharing(name, inputs, scope), scope)
            if self.name not in LAPACKS_LAYOUT:
                checks += comparing.observe(comparing.layout(name, scope), scope)
            if f"out{i}" in scope:
                checks += comparing.observe([f"{name} is out{i}"], scope)
        if call.startswith(("result = x0\n", f"result = x0.{self.name.rstrip('_')}_(")):
            checks += comparing.observe(["result is x0"], scope)
        checks += [values(name, scope[name]) for name in inputs]
        return Trial(self.setup, call, Outcome(None, checks))

    def value_trials(self) -> list[Trial]:
        main, *others = (self.record(call) for call in self.forms())
        # A TypeError means that PyTorch has no such form for these arguments.
        trials = [main, *(t for t in others if not isinstance(t.expected.error, TypeError))]
        if self.op.supports_out and not main.expected.error:
            results = [t for _, t in tensors_in(self.run(main.call)[0]["result"])]
            names = [f"out{i}" for i in range(len(results))]
            lines = [
                f"{name} = torch.ones({tuple(t.shape)}, dtype={t.dtype})"
                for name, t in zip(names, results, strict=True)
            ]
            out = ", ".join(names) if len(names) == 1 else f"({', '.join(names)})"
            trial = self.record("\n".join([*lines, f"{main.call[:-1]}, out={out})"]))
            trials += [] if trial.expected.error else [trial]
        return trials

    def error_trials(self) -> list[Trial]:
        trial = self.record(next(self.forms()))
        return [trial] if trial.expected.error else []

    def gradient_trials(self) -> list[Trial]:
        """Differentiate a weighted sum of the outputs; unequal weights expose misplaced terms."""
        call = next(self.forms())
        terms = []
        scope, _ = self.run(call)
        for name, output in tensors_in(scope.get("result"), "result"):
            if output.requires_grad:
                name = self.settled(name, scope)
                output = eval(name, scope)
                weights = (torch.randint(1, 33, output.shape) / 8).to(output.dtype)
                terms.append(f"({name} * {tensor_source(weights)}).sum()")
        if self.tied or not terms:
            return []
        call += f"\nloss = {' + '.join(terms)}\nloss.backward()"
        scope, error = self.run(call)
        checks = []
        for name in self.names.values():
            checks += comparing.observe([f"{name}.grad is None"], scope)
            if scope[name].grad is not None:
                checks += comparing.observe(comparing.metadata(f"{name}.grad"), scope)
                checks.append(values(f"{name}.grad", scope[name].grad))
        return [] if error else [Trial(self.setup, call, Outcome(None, checks))]


def values(name: str, tensor: torch.Tensor) -> Check:
    return Check(f"{name}.tolist()", tensor.tolist(), TOLERANCES.get(tensor.dtype))


class Mode(NamedTuple):
    """Which samples to take."""

    all_dtypes: bool = False
    permuted: bool = False  # feed non-contiguous inputs
    edge_cases: bool = False  # add Python scalars, mixed dtypes, inf and nan
    grad: bool = False


def database_samples(op: Any, mode: Mode) -> Iterator[tuple[str, Any]]:
    """Yield (kind, sample). The generators restart so that each operator stands alone."""
    dtypes = [torch.float64] if mode.grad else DTYPES if mode.all_dtypes else DEFAULT_DTYPES
    generate = (mode.edge_cases and op.reference_inputs_func) or op.sample_inputs_func
    for dtype in dtypes:
        if dtype in op.supported_dtypes("cpu") and (op.supports_autograd or not mode.grad):
            torch.default_generator.manual_seed(0)
            random.seed(0)
            np.random.seed(0)
            for sample in generate(op, "cpu", dtype, mode.grad):
                yield "gradient" if mode.grad else "value", sample
    if op.error_inputs_func and not mode.grad:
        for case in op.error_inputs_func(op, "cpu"):
            yield "error", case.sample_input


def trials_for(op: Any, kind: str, raw: Any, permuted: bool) -> list[Trial]:
    """The trials of one sample; none if it is skipped."""
    try:
        sample = Sample(op, raw, permuted and kind != "error", grad=kind == "gradient")
        if kind == "gradient":
            return sample.gradient_trials()
        return sample.value_trials() if kind == "value" else sample.error_trials()
    except Unsupported:
        return []


def first_failure(trials: list[Trial], module: ModuleType) -> str:
    """Return a script that shows the first trial the module fails, if any."""
    for setup, call, expected in trials:
        scope = comparing.new_scope(module)
        found = comparing.difference(setup, Outcome(None, []), scope)
        if found := found or comparing.difference(call, expected, scope):
            header = f"from math import inf, nan\nimport {module.__name__} as torch"
            return "\n".join(filter(None, [header, setup, call, found]))
    return ""


def operator_names(listing: str = "operators.txt") -> list[str]:
    lines = Path(__file__).with_name(listing).read_text().splitlines()
    return [name for line in lines for name in line.split("#")[0].split()]


def operators(listing: str) -> list[Any]:
    """The entries of the database that a listing names. Importing it takes seconds."""
    from torch.testing._internal.common_methods_invocations import op_db

    names = operator_names(listing)
    # The "singular" variant of pinv tests a formula around it, not the operator.
    return [op for op in op_db if op.name in names and op.variant_test_name != "singular"]


def measure(mode: Mode, module: ModuleType, listing: str = "operators.txt") -> Iterator[Result]:
    """Run every sample that is not skipped."""
    for op in operators(listing):
        for kind, sample in database_samples(op, mode):
            if trials := trials_for(op, kind, sample, mode.permuted):
                yield Result(op.name, kind, first_failure(trials, module))
