"""A general misconception in words, made as exact as the trial and the answer's code allow."""

from __future__ import annotations

import re

import tensorlab
from tensorlab.course.diagnosis import errors
from tensorlab.course.diagnosis.misconceptions import GENERAL
from tensorlab.course.diagnosis.patterns import factor, unequal_sizes
from tensorlab.course.diagnosis.symptoms import first_unlike
from tensorlab.course.trials.asking import Observations
from tensorlab.course.trials.outline import Outline
from tensorlab.course.trials.trial import Trial
from tensorlab.course.trials.values import Elements, as_code, dtypes, leaves, noun
from tensorlab.language import say

MOST_PARTS = 4
COUNT_FROM_ZERO = {"wrong-dimension", "wrong-end", "off-by-one", "index-out-of-range"}


def worded(name: str | None, trial: Trial, seen: Observations, borrowed: str) -> str:
    """What went wrong, and then what to do about it. `borrowed` is the culprit, if one is known."""
    if name is None:
        return _bare_difference(trial)
    summary, advice, code = say(GENERAL[name].summary), say(GENERAL[name].advice), seen.outline
    if trial.first_index and (name in COUNT_FROM_ZERO or GENERAL[name].lesson):
        advice = ""  # it is in PyTorch's words
    has_named_parts = hasattr(trial.expected, "_fields") and _wrong_fields(trial)
    more = _bare_difference(trial) if has_named_parts else ""
    unused = say("The argument `{name}` is never used.", name=code.unused[0]) if code.unused else ""
    # The dialects have methods of their own.
    failure = None if trial.dialect else trial.outcome.failure
    match name:
        case "unknown-attribute" if failure:
            advice = errors.about_the_name(failure) or advice
        case "not-callable" if failure and re.match("'(int|float)'", failure.text):
            advice = say("Here that is a number. To multiply, write `*` before the bracket.")
        case "argument-count" | "unknown-keyword" if failure:
            advice = errors.about_the_call(failure)
        case "wrong-count-unpacked" if "items" not in code.names and "state_dict" in code.names:
            advice = say("A loop over a dict gives only its keys. `.items()` gives the pairs.")
        case "nothing-returned" | "none-used" if "grad" in code.names and (
            code.always_returns or name == "none-used"
        ):
            advice = say(
                "`.grad` is None until `backward()` has run. That fills it in only on the leaves, "
                "the tensors that you made with `requires_grad=True`, and not on results."
            )
        case "wrong-shape" if pair := trial.as_numbers:
            more = _shapes(trial)
            if sorted(pair[0].shape) == sorted(pair[1].shape):
                advice = say("Its sizes are the right ones, in another order.")
        case "wrong-scale" if (pair := trial.as_numbers) and pair[1].any():
            more = say("Yours is {factor} times what it should be.", factor=f"{factor(*pair):.4g}")
        case "wrong-type":
            yours, expected = map(noun, first_unlike(trial.yours, trial.expected) or (None, None))
            summary = say(
                "It gave {yours} where {expected} was asked for.", yours=yours, expected=expected
            )
        case "nothing-returned" if trial.outcome.printed:
            advice = say("`print` only shows a value. Hand the result back with `return`.")
        case "nothing-returned" if code.always_returns:
            advice = say(
                "It has a `return`, but what follows that is None. Some calls do their work and "
                "give nothing back."
            )
        case "wrong-number":
            summary = say(
                "It behaves as if your {number} stood where another number belongs. "
                "Read each number in your code against the task.",
                number=borrowed,
            )
        case "wrong-method" | "extra-step" | "variables-swapped":
            advice = say("Look at your `{name}`.", name=borrowed)
        case "fixed-size":
            summary = unused or summary
        case "wrong-size" | "too-much-kept" | "too-little-kept" if pair := trial.as_numbers:
            dim = unequal_sizes(*pair)[0]
            more = say(
                "Dimension {dim} has size {yours}, and should have {expected}.",
                dim=dim + trial.first_index,
                yours=pair[0].shape[dim],
                expected=pair[1].shape[dim],
            )
        case "too-few-dimensions" | "not-reduced" if isinstance(trial.expected, Elements):
            more = _shapes(trial)
        case "scrambled" if {"view", "reshape", "flatten"}.isdisjoint(code.names):
            advice = _bare_difference(trial)
        case "wrong-filler" if pair := trial.as_numbers:
            if places := trial.differing_places(trial.yours, trial.expected):
                yours, expected = (as_code(side[places[0]].item()) for side in pair)
                more = say(
                    "Where it should hold {expected}, it holds {yours}.",
                    yours=yours,
                    expected=expected,
                )
        case "wrong-dtype" if trial.outcome.failure:
            summary = say("One of its steps cannot work with this dtype.")
        case "wrong-dtype":
            yours, expected = (", ".join(dtypes(side)) for side in (trial.yours, trial.expected))
            advice = say(
                "Yours is {yours}, and the task needs {expected}.", yours=yours, expected=expected
            )
        case "copy-not-view" | "view-not-copy":
            if any(not each.fault and not each.case.is_trivial for each in seen.trials):
                more = say(
                    "It passes on other inputs, so look for a step that copies only when it must."
                )
        case "argument-unused" | "outside-variable":
            summary, advice, more = unused or more or summary, _what_it_reads_instead(code), ""
        case "undefined-name" if near := _misspelt(trial, code):
            advice, more = say("Did you mean `{near}`?", near=near), ""
        case "undefined-name" | "step-missing":
            more = unused or more
        case "method-not-called" if code.uncalled:
            summary = say("`{name}` is named, but never called.", name=code.uncalled[0])
        case "input-unchanged":
            advice = _why_nothing_was_written(code) or advice
        case "input-returned" if code.dropped or code.assigned:
            advice = say(
                "Most operations give a new result and leave their input alone. "
                "Did you keep that result?"
            )
    return " ".join(filter(None, [summary, advice, more]))


def _misspelt(trial: Trial, code: Outline) -> str | None:
    """The name of the answer's own, or of the library's, that an unknown one is nearest to."""
    text = trial.outcome.failure.text if trial.outcome.failure else ""
    if not (found := re.match(r"name '(\w+)' is not defined", text)):
        return None
    name, own = found[1], [*trial.exercise.parameters, *code.assigned, "torch", "True", "False"]
    if name not in own and name in dir(tensorlab) and not trial.dialect:
        return f"torch.{name}"
    by_lower_case = {each.lower(): each for each in own if each != name}
    return by_lower_case.get(errors.nearest(name.lower(), by_lower_case) or "")


def _what_it_reads_instead(code: Outline) -> str:
    if code.outside:
        return say(
            "`{name}` comes from elsewhere in your notebook, and stays the same whatever the "
            "function is given.",
            name=code.outside[0],
        )
    return say("The checker tries several values for it, and the result must follow them.")


def _why_nothing_was_written(code: Outline) -> str:
    if "comparison" in code.dropped:
        return say("`==` only asks whether two things are equal. To write, use a single `=`.")
    if code.assigned:
        return say(
            "`{name} = ...` only moves the name `{name}` to something new, and a write to a copy "
            "stays in the copy. Write into the one that you were given.",
            name=code.assigned[-1],
        )
    if code.dropped and not any(name.endswith("_") for name in code.names):
        return say("One of its lines makes a new tensor, and throws it away. Nothing is written.")
    return ""


def _bare_difference(trial: Trial) -> str:
    """For a mistake that has no name."""
    sides = enumerate(zip(leaves(trial.yours), leaves(trial.expected), strict=False))
    for number, (a, b) in sides if isinstance(trial.expected, list | tuple) else ():
        if isinstance(a, Elements) and isinstance(b, Elements) and a.values.shape != b.values.shape:
            return say(
                "Its tensor number {number}, counting from 0, has shape {yours}, and should have "
                "{expected}.",
                number=number,
                yours=a.values.shape,
                expected=b.values.shape,
            )
    if fields := _wrong_fields(trial):
        named = ", ".join(f"`{field}`" for field in fields)
        return say("Look at its {fields}. The rest is right.", fields=named)
    pair = trial.as_numbers
    if pair and pair[1].ndim and pair[0].shape != pair[1].shape:
        if not isinstance(trial.expected, Elements):
            return say("It has a different number of items from the expected result.")
        return _shapes(trial)
    if pair and pair[1].ndim and (places := trial.differing_places(trial.yours, trial.expected)):
        return say(
            "The values differ in {count} of {total} places, first at {index}.",
            count=len(places),
            total=pair[1].size,
            index=[i + trial.first_index for i in places[0]],
        )
    return say("That is not the expected result.")


def _shapes(trial: Trial) -> str:
    yours, expected = (side.shape for side in trial.as_numbers or ())
    return say("Its shape is {yours}, and should be {expected}.", yours=yours, expected=expected)


def _wrong_fields(trial: Trial) -> list[str]:
    """Where a result has several parts and some of them are right, the others."""
    yours, expected = trial.yours, trial.expected
    if isinstance(yours, dict) and isinstance(expected, dict):
        names, yours, expected = [*expected], [*map(yours.get, expected)], [*expected.values()]
    elif isinstance(yours, list | tuple) and isinstance(expected, list | tuple):
        if len(yours) != len(expected) or len(expected) > MOST_PARTS:
            return []
        names = getattr(expected, "_fields", None) or [f"[{i}]" for i in range(len(expected))]
    else:
        return []
    wrong = [
        name for name, *pair in zip(names, yours, expected, strict=True) if not trial.same(*pair)
    ]
    return wrong if len(wrong) < len(names) else []
