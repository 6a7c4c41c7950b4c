"""Torch7's unit tests. Unlike in `unittest`, a failed assert is noted and its test goes on."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Self

from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.scalars import Number, is_number
from tensorlab.torch7.utilities import patterns
from tensorlab.torch7.utilities.likeness import alike, close

Test = Callable[[], object]
_WIDTH = 80


class TestSuite:
    """Collects the functions that are assigned to its attributes."""

    __test__ = False  # not for pytest to collect

    def __setattr__(self, name: str, test: Test) -> None:
        if name in vars(self):
            raise ValueError(f"the suite already has a test named {name}")
        super().__setattr__(name, test)


class Tester:
    """Runs tests and reports on them. Each assert takes an optional message last."""

    __test__ = False
    _typename = "torch.Tester"

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.countasserts = 0
        self._tests: dict[str, Test] = {}
        self._disabled: set[str] = set()
        self._current = ""

    def add(self, test: Test | TestSuite | dict[str, Test], name: str = "unknown") -> Self:
        """Add a function under a name, or every function of a suite."""
        if isinstance(test, TestSuite | dict):
            for key, function in (test if isinstance(test, dict) else vars(test)).items():
                self.add(function, key)
        elif not callable(test):
            raise TypeError(f"test {name} is not a function")
        elif name in self._tests:
            raise ValueError(f"there is already a test named {name}")
        else:
            self._tests[name] = test
        return self

    def disable(self, names: str | Sequence[str]) -> Self:
        """Skip the tests with exactly these names."""
        if unknown := [name for name in _listed(names) if name not in self._tests]:
            raise ValueError(f"there is no test named {unknown[0]}")
        self._disabled.update(_listed(names))
        return self

    def run(self, names: str | Sequence[str] | None = None) -> int:
        """Run all tests, or those that match a pattern. Report, then raise if any went wrong."""
        chosen = list(self._tests) if names is None else self._matching(_listed(names))
        self.countasserts, earlier = 0, len(self.errors)
        outcomes: Counter[str] = Counter()
        print(f"Running {_count(len(chosen), 'test')}")
        for number, name in enumerate(chosen, 1):
            outcome = self._outcome(name)
            outcomes[outcome] += 1
            print(f"{number}/{len(chosen)} {name} ".ljust(_WIDTH - 8, "."), f"[{outcome}]")
        self._report(outcomes, self.errors[earlier:])
        if len(self.errors) > earlier:
            raise AssertionError("An error was found while running tests!")
        return 0

    def _matching(self, wanted: Sequence[str]) -> list[str]:
        found = set()
        for pattern in wanted:
            names = {name for name in self._tests if patterns.find(pattern, name) is not None}
            if not names:
                raise ValueError(f"no test matches {pattern!r}")
            found |= names
        return [name for name in self._tests if name in found]

    def _outcome(self, name: str) -> str:
        if name in self._disabled:
            return "SKIP"
        self._current, earlier = name, len(self.errors)
        if error := _raised_by(self._tests[name]):
            self.errors.append(f"{name}\nFunction call failed: {error}")
            return "ERROR"
        return "FAIL" if len(self.errors) > earlier else "PASS"

    def _report(self, outcomes: Counter[str], errors: list[str]) -> None:
        totals = [_count(outcomes["FAIL"], "failure"), _count(outcomes["ERROR"], "error")]
        if outcomes["SKIP"]:
            totals.append(f"{outcomes['SKIP']} disabled")
        asserts, tests = _count(self.countasserts, "assert"), _count(outcomes.total(), "test")
        print(f"Completed {asserts} in {tests} with {' and '.join(totals)}")
        for error in errors:
            print("-" * _WIDTH, error, sep="\n")

    def _record(self, passed: object, message: str, complaint: Callable[[], str]) -> bool:
        self.countasserts += 1
        if not passed:
            self.errors.append("\n".join(filter(None, [self._current, message, complaint()])))
        return bool(passed)

    def assert_(self, condition: object, message: str = "") -> bool:
        return self._record(condition, message, lambda: f"the condition is {condition}")

    def asserteq(self, a: object, b: object, message: str = "") -> bool:
        return self._record(a == b, message, lambda: f"EQ failed: {a} ~= {b}")

    def assertne(self, a: object, b: object, message: str = "") -> bool:
        return self._record(a != b, message, lambda: f"NE failed: {a} == {b}")

    def assertlt(self, a: Any, b: Any, message: str = "") -> bool:
        return self._record(a < b, message, lambda: f"LT failed: {a} >= {b}")

    def assertle(self, a: Any, b: Any, message: str = "") -> bool:
        return self._record(a <= b, message, lambda: f"LE failed: {a} > {b}")

    def assertgt(self, a: Any, b: Any, message: str = "") -> bool:
        return self._record(a > b, message, lambda: f"GT failed: {a} <= {b}")

    def assertge(self, a: Any, b: Any, message: str = "") -> bool:
        return self._record(a >= b, message, lambda: f"GE failed: {a} < {b}")

    def assertalmosteq(self, a: Number, b: Number, *options: Any) -> bool:
        """Two numbers within a tolerance, 1e-16 by default."""
        tolerance, message = _tolerance_and_message(options, 1e-16)
        passed = abs(a - b) <= tolerance
        return self._record(passed, message, lambda: f"{a} and {b} differ by over {tolerance}")

    def assertTensorEq(self, a: BaseTensor, b: BaseTensor, *options: Any) -> bool:
        """The same type and elements, within a tolerance. As in Torch7, sizes may differ."""
        if not isinstance(a, BaseTensor) or not isinstance(b, BaseTensor):
            raise TypeError("assertTensorEq compares two tensors")
        tolerance, message = _tolerance_and_message(options, 0)
        comparable = a._dtype == b._dtype and a.nElement() == b.nElement()
        passed = comparable and close(a._values().ravel(), b._values().ravel(), tolerance)
        return self._record(passed, message, lambda: f"the tensors differ:\n{a!r}\n{b!r}")

    def eq(self, got: object, expected: object, *options: Any) -> bool:
        """Deeply equal, within a tolerance."""
        tolerance, message = _tolerance_and_message(options, 0)
        passed = alike(got, expected, tolerance)
        return self._record(passed, message, lambda: f"got\n{got!r}\nexpected\n{expected!r}")

    def ne(self, got: object, unexpected: object, *options: Any) -> bool:
        """The opposite of `eq`."""
        tolerance, message = _tolerance_and_message(options, 0)
        passed = not alike(got, unexpected, tolerance)
        return self._record(passed, message, lambda: f"both are\n{got!r}")

    def assertError(self, action: Test, message: str = "") -> bool:
        return self._record(_raised_by(action), message, lambda: "nothing was raised")

    def assertNoError(self, action: Test, message: str = "") -> bool:
        error = _raised_by(action)
        return self._record(not error, message, lambda: f"raised {error}")


def _raised_by(action: Test) -> str:
    try:
        action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def _tolerance_and_message(options: Sequence[Any], default: float) -> tuple[float, str]:
    """Torch7 takes the two in either order."""
    tolerance = next(filter(is_number, options), default)
    if tolerance < 0:
        raise ValueError(f"a tolerance cannot be negative, and this is {tolerance}")
    return tolerance, next((option for option in options if isinstance(option, str)), "")


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
