"""Name what is wrong with an answer, by examining what it did on every input.

A diagnosis must account for all the trials that failed in its way. One that fits only some of
them would be a guess, and then it is better to show the difference and say no more.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from tensorlab.course.diagnosis import assumptions, errors, patterns, reading, symptoms
from tensorlab.course.diagnosis.wording import worded
from tensorlab.course.exercise import Lookalike
from tensorlab.course.trials import recording
from tensorlab.course.trials.asking import Observations
from tensorlab.course.trials.trial import Fault, Trial, smallest, try_briefly
from tensorlab.course.trials.values import numbers, same_kind
from tensorlab.course.trials.variations import QUICK, variations
from tensorlab.language import say


class Diagnosis(NamedTuple):
    misconception: str | None
    trial: Trial
    message: str | None = None  # the exercise's own, in place of the general words
    borrowed: str = ""  # the learner's number or method, where that is the culprit
    is_foreseen: bool = False  # the exercise has words of its own for this mistake


def diagnose(seen: Observations) -> tuple[Diagnosis, str]:
    """The best account of an answer that has a fault in at least one trial, and its words."""
    for found in _accounts(seen):
        if found.misconception is not None:
            break
    name, trial = found.misconception, found.trial
    message = worded(name, trial, seen, found.borrowed) if found.message is None else found.message
    remark = reading.remark(seen.outline.source, trial, name)
    return found, f"{message} {remark}".rstrip()


def _accounts(seen: Observations) -> Iterator[Diagnosis]:
    """From the most telling to the least. One that does not fit has no misconception."""
    trials, code, first = seen.trials, seen.outline, _first_to_fail(seen)
    yield from (Diagnosis("never-finishes", each) for each in trials if each.outcome.is_endless)
    if seen.wrong and code.outside and _ignores_an_argument(seen):
        yield Diagnosis("argument-unused", first)  # its effects, and the next's, could be anything
    if seen.wrong and code.uncalled:
        yield Diagnosis("method-not-called", first)
    for known in _known_mistakes(seen):
        if _behaves_like(known, trials) and not _uses_more_arguments(known, seen):
            yield Diagnosis(known.misconception, first, say(known.message), is_foreseen=True)
    trials = [_unobserved(trial) for trial in trials]
    worst = min(trial.fault for trial in trials if trial.fault)
    failed = [trial for trial in trials if trial.fault is worst]
    raised = [trial for trial in trials if trial.outcome.failure]
    if raised and all(t.outcome.failure or t.case.is_trivial for t in trials):
        failed = raised  # only a size of 1 let it through, by broadcasting
    if seen.wrong:
        yield from _of_wrong_values(replace(seen, trials=trials), failed)
    else:
        yield _despite_right_values(smallest(failed))


def _of_wrong_values(seen: Observations, failed: Sequence[Trial]) -> Iterator[Diagnosis]:
    """`failed` are the trials with the worst fault. A symptom is shown on the `least` of those."""
    trials, code, least, first = seen.trials, seen.outline, smallest(failed), _first_to_fail(seen)
    yield Diagnosis(assumptions.layout_assumption(seen), least)
    kind = _first_that_fits(symptoms.kinds_of_result(), failed)
    if kind == "tensor-returned" and (many := list(filter(symptoms.has_many_for_one, failed))):
        yield Diagnosis("not-reduced", smallest(many))
    yield Diagnosis(kind, least)
    if code.leaves_a_loop_at_once and least.fault is Fault.VALUES:
        yield Diagnosis("return-in-loop", least)
    near_miss = _first_that_fits(symptoms.near_misses(), failed)
    if near_miss == "input-returned" and code.numbers and not code.dropped:
        yield Diagnosis(_miswriting(seen), least)  # it has steps, and they came to nothing
    yield Diagnosis(near_miss, least)
    if least.fault is Fault.VALUES:
        yield Diagnosis(_slip(seen), least)
    if assumptions.stops_at_a_fixed_size(trials):
        yield Diagnosis("fixed-size", least)

    assumption, miswriting = assumptions.hidden_assumption(seen), _miswriting(seen)
    if miswriting == "boundary-wrong":  # one item more or fewer is then only its effect
        yield Diagnosis(miswriting, least)
    # One failure among successes may be one out by chance. And an answer that also raises on
    # some inputs is not merely a little way off.
    is_alone = len(failed) == 1 and len(trials) - len(seen.wrong) > 1
    if not is_alone and not (assumption and any(each.outcome.failure for each in trials)):
        yield Diagnosis(_first_that_fits(symptoms.far_misses(), failed), least)
    if miswriting != "wrong-step" or code.has_a_slice:
        yield Diagnosis(miswriting, least)
    yield Diagnosis(assumption, first)

    error = errors.misconception_behind(first.outcome.failure) if first.outcome.failure else None
    if _ignores_an_argument(seen) and error in (None, "shape-mismatch"):
        yield Diagnosis("argument-unused", first)
    vague_miss = _first_that_fits(symptoms.vague_misses(), failed)
    if vague_miss == "wrong-order" and {"view", "reshape"} & {*code.names}:
        yield Diagnosis("scrambled", least)
    yield Diagnosis(vague_miss, least)
    yield Diagnosis(error, first)
    yield from _variations_like(seen, first)
    if code.outside:
        yield Diagnosis("outside-variable", first)
    if not is_alone:
        telling = [each for each in failed if not each.case.is_trivial] or failed
        yield Diagnosis(_first_that_fits(symptoms.remote_misses(), telling), smallest(telling))
    yield Diagnosis(symptoms.across_trials(failed), first)
    # True of it, whatever the cause. If none fits, it is shown with its bare difference.
    yield Diagnosis(_first_that_fits(symptoms.misshapes(), [first]), first)


def _ignores_an_argument(seen: Observations) -> bool:
    return len(seen.outline.unused) > len(seen.outline_of(seen.exercise.source).unused)


def _uses_more_arguments(known: Lookalike, seen: Observations) -> bool:
    """Then it is by chance that they behave alike, and its message would be beside the point."""
    uses_them_all = known.answer is not None and not seen.outline_of(known.answer).unused
    return uses_them_all and _ignores_an_argument(seen)


def _known_mistakes(seen: Observations) -> Iterator[Lookalike]:
    yield from recording.known_lookalikes(seen.exercise)
    if seen.outline.library == "torch":
        with suppress(ImportError):
            yield from recording.known_lookalikes(seen.exercise, importlib.import_module("torch"))
    yield from recording.mirrored_lookalikes(seen.exercise)


def _unobserved(trial: Trial) -> Trial:
    """If `observe` failed on a result of the wrong kind, it is that kind which is the fault."""
    outcome, expected = trial.outcome, trial.case.expected
    if not (outcome.failure and outcome.returned and expected.returned):
        return trial
    if expected.returned[0] is None or same_kind(outcome.returned[0], expected.returned[0]):
        return trial
    case = replace(trial.case, expected=replace(expected, value=expected.returned[0]))
    return Trial(trial.exercise, case, replace(outcome, value=outcome.returned[0], failure=None))


def _variations_like(seen: Observations, shown: Trial) -> Iterator[Diagnosis]:
    """One input rules out nearly every variation, so that is tried before the others."""
    if shown.case.expected.seconds > QUICK:
        return
    for name, answer, borrowed in variations(seen.exercise, seen.outline):
        twins = ((t, try_briefly(seen.exercise, t.case, answer)) for t in (shown, *seen.trials))
        # `shown` has wrong values, so elsewhere any two errors will do: PyTorch words its own.
        if all(a.fault is b.fault is Fault.RAISED or _fail_alike(a, b) for a, b in twins):
            yield Diagnosis(name, shown, borrowed=borrowed)


def _first_to_fail(seen: Observations) -> Trial:
    return smallest(seen.wrong or [trial for trial in seen.trials if trial.fault])


def _behaves_like(known: Lookalike, trials: Sequence[Trial]) -> bool:
    pairs = zip(trials, known.outcomes, strict=True)
    return all(_fail_alike(trial, trial.with_outcome(outcome)) for trial, outcome in pairs)


def _fail_alike(trial: Trial, twin: Trial) -> bool:
    if trial.outcome.failure and twin.outcome.failure:
        return errors.opening(trial.outcome.failure) == errors.opening(twin.outcome.failure)
    if trial.fault is twin.fault is Fault.VALUES:
        return trial.same(trial.yours, twin.yours)
    if trial.fault is twin.fault is Fault.RULE:
        return trial.outcome.broken_rule == twin.outcome.broken_rule
    return trial.fault is twin.fault


def _despite_right_values(trial: Trial) -> Diagnosis:
    if trial.fault is Fault.RULE and (rule := trial.outcome.broken_rule):
        return Diagnosis(rule.misconception, trial, say(rule.message))
    if trial.fault is Fault.SHARING:
        wants_a_view = trial.exercise.result == "view"
        return Diagnosis("copy-not-view" if wants_a_view else "view-not-copy", trial)
    return Diagnosis("wrong-dtype" if trial.fault is Fault.DTYPE else "input-changed", trial)


def _first_that_fits(tests: symptoms.Symptoms, failed: Sequence[Trial]) -> str | None:
    if failed[0].fault is Fault.RAISED:
        return None
    return next((name for name, fits in tests if all(map(fits, failed))), None)


def _slip(seen: Observations) -> str | None:
    """Does the answer do what the solution would, if it were aimed wrongly?"""
    for slip in recording.slips(seen.exercise):
        pairs = list(zip(seen.trials, slip.outcomes, strict=True))
        if all(trial.with_outcome(outcome).has_right_values for trial, outcome in pairs):
            continue  # this way of aiming makes no difference here
        returned = [(trial, outcome) for trial, outcome in pairs if not trial.outcome.failure]
        if all(_gives(trial, trial.judged(outcome), slip) for trial, outcome in returned):
            return slip.misconception
    return None


def _miswriting(seen: Observations) -> str | None:
    """Does the answer do just what the solution would, with one thing in its code changed?"""
    if not any(trial.fault is Fault.VALUES for trial in seen.trials):
        return None  # an error alone says too little: many slips end in the same one
    candidates = recording.miswritings(seen.exercise)
    names = {each.misconception for each in candidates if _behaves_like(each, seen.trials)}
    return names.pop() if len(names) == 1 else None


def _gives(trial: Trial, value: Any, slip: Lookalike) -> bool:
    if trial.expected is None:  # the trial passed, in an exercise that only writes
        return True
    yours, theirs = numbers(trial.yours), numbers(value)
    if yours is None or theirs is None:
        return trial.same(trial.yours, value)
    if slip.misconception == "off-by-one":  # a start that is one late may also lose the last item
        return patterns.nearly_covers(yours, theirs)
    return patterns.equal(yours.squeeze(), theirs.squeeze())
