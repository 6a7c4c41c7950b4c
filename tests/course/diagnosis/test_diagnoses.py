"""Answers that no exercise lists: right ones spelled oddly, and wrong ones that need a name."""

import copy
import itertools
import linecache
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

import tensorlab
from tensorlab import libtorch, torch7
from tensorlab.course import check, exercises

_, *SECTIONS = Path(__file__).with_name("answers.txt").read_text("utf-8").split("\n== ")
DIALECTS = {17: libtorch, 18: torch7, 19: torch7}
LESSONS = {exercise.name: exercise.lesson for exercise in exercises()}
MODULES = {"copy": copy, "itertools": itertools, "math": math, "np": np, "random": random}


def name_in(heading):
    return re.match(r"\w+", heading)[0]


def define(heading, body, library):
    name = name_in(heading)
    names = {**MODULES, "torch": DIALECTS.get(LESSONS[name], library), "Slice": libtorch.Slice}
    source = f"{name} = {body}" if name == heading else f"def {heading}:\n  {body}"
    file = f"<answer {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(True), file  # as IPython does
    exec(compile(source, file, "exec"), names)
    return names[name]


def labels_that_fit(result):
    if result.status == "incorrect":
        return ["wrong", result.misconception or "unknown"]
    return ["right"] if result.status == "correct" else []


@pytest.mark.parametrize("section", SECTIONS, ids=name_in)
def test_each_answer_gets_its_label(section, library):
    heading, *answers = re.split(r"\n(?=\S)", section.strip())
    misjudged = []
    for label, body in (answer.split(" | ", 1) for answer in answers):
        result = check(**{name_in(heading): define(heading, body, library)})
        if label not in labels_that_fit(result):
            misjudged.append((body, label, result.status, result.misconception))
    assert misjudged == []


def test_one_and_zero_will_do_for_yes_and_no_but_true_is_not_a_count():
    assert check(which_draws_match=(0, 1)).status == "correct"
    assert check(which_draws_match=(0, 2)).status == "incorrect"
    assert check(dimensions_of_three_fives=(False, True, 2)).status == "incorrect"


def test_the_failing_input_can_be_pasted_and_shows_what_was_reported(library):
    answer = define("last_column(x)", "return x[-1]", library)
    result = check(answer)

    def pasted(function):
        return eval(result.example, {"torch": library, "last_column": function})

    assert pasted(lambda x: x.shape) == (2, 3)
    assert pasted(answer).tolist() == result.yours.values.tolist()
    assert pasted(lambda x: x[:, -1]).tolist() == result.expected.values.tolist()
    assert result.example in result.message


def test_a_step_that_copies_only_sometimes_is_pointed_out():
    sometimes = check(repeat_rows=lambda v, n: v.contiguous().expand(n, -1))
    always = check(repeat_rows=lambda v, n: v.clone().expand(n, -1))
    assert sometimes.misconception == always.misconception == "copy-not-view"
    assert "only when it must" in sometimes.message
    assert "only when it must" not in always.message


def test_the_wrong_field_of_a_named_tuple_is_pointed_out():
    result = check(mini_expand=lambda t, shape: t._replace(shape=shape, strides=(0,) * len(shape)))
    assert result.explanation.endswith("Look at its `strides`. The rest is right.")


def test_a_chance_likeness_gets_no_name():
    assert check(repeat_rows=lambda v, n: v.expand(n, n)).misconception != "accidental-broadcast"
    assert check(trim_border=lambda x: x[..., 1:3, 1:3]).misconception != "off-by-one"


def test_torch7_is_not_told_to_count_from_zero():
    result = check(inside_of=lambda x: x.sub(0, -2, 0, -2))
    assert result.misconception == "index-out-of-range"
    assert "starts at 0" not in result.message


def test_the_first_lessons_hear_no_word_that_they_have_not_been_taught():
    for exercise in (exercise for lesson in range(3) for exercise in exercises(lesson)):
        messages = [check(**{exercise.name: wrong}).message for wrong in exercise.mistakes]
        said = " ".join([*messages, *exercise.hints, exercise.why]).lower()
        assert [w for w in ("stride", "storage", "view", "contiguous", "slot") if w in said] == []


def test_a_global_read_in_place_of_the_argument_is_named(library):
    names = {"x": library.arange(12).view(3, 4), "torch": library}
    exec("def trim_border(pictures): return x[..., 1:-1, 1:-1]", names)
    explanation = check(names["trim_border"]).explanation
    assert explanation.startswith("The argument `pictures` is never used. `x` comes from")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("x[0].zero_", "`zero_` is named, but never called"),
        ("x[0] == 0", "use a single `=`"),
        ("x[0] * 0", "throws it away"),
        ("row = x[0]; row = 0", "`row = ...` only moves the name"),
        ("return x[1:]", "A result that you return does not reach it"),
    ],
)
def test_advice_on_a_missing_write_speaks_of_what_the_code_has(body, said, library):
    explanation = check(define("zero_first_row(x)", body, library)).explanation
    assert said in explanation
    assert ("moves the name" in explanation) == ("row =" in body)


def test_only_a_dropped_result_is_asked_after():
    assert "keep that result" in check(add_ten=define("add_ten(x)", "x + 10; return x", 0)).message
    assert "keep that result" not in check(trim_border=lambda x: x[..., :, :]).message


def test_a_right_answer_is_not_praised_for_the_solutions_code():
    assert "`=`" not in check(zero_first_row=lambda x: x[0].zero_()).message
    assert check(last_column=lambda x: x[:, -1]).explanation.startswith("The colon")
    assert check(last_column=lambda x: x.select(1, -1)).explanation.startswith("Your way works")


def test_a_right_answers_prints_are_shown():
    assert "(2, 3)" in check(last_column=lambda x: print(tuple(x.shape)) or x[:, -1]).printed


def test_the_two_lines_show_what_differs_and_nothing_else():
    copy = check(last_column=lambda x: x[:, -1].clone()).contrast
    assert [line.split(":")[0] for line in copy] == [
        "a copy, in a storage of its own",
        "a view of the input",
    ]
    assert check(contiguous_strides=lambda shape: tuple(shape)).contrast[1].startswith("(")
    yours, expected = check(
        every_other_column=lambda x: x[:, ::2].where(x[:, ::2] != 201, 0)
    ).contrast
    assert (yours, expected) == ("…[1, 50] = 0", "…[1, 50] = 201")


def test_no_known_mistake_gets_two_lines_alike():
    for exercise in (each for lesson in (3, 5, 7, 15) for each in exercises(lesson)):
        for mistake in exercise.mistakes:
            yours, expected = check(**{exercise.name: mistake}).contrast
            assert yours != expected or not yours, exercise.name


def test_a_right_answer_is_not_praised_for_a_sign_that_it_lacks():
    def praise(body):
        return check(define("is_between(x, low, high)", body, 0)).explanation

    assert praise("return (x >= low) * (x <= high)").startswith("Your way works")
    assert praise("return (low <= x) & (x <= high)").startswith("`&` joins")


SUM = "slot = offset\n  for i, s in zip(index, strides): "
SLOPE = "x = torch.tensor(place, requires_grad=True); y = f(x); y.backward(); "
SHARE = "(scores.argmax(1) == labels).float().mean().item()"


@pytest.mark.parametrize(
    ("heading", "body", "said"),
    [
        ("add_ten(x)", "x =+ 10; return x", "`=+` is not `+=`"),
        ("add_ten(x)", "y = x; y += 10; return y", "`y = x` makes a second name"),
        ("add_ten(x)", "return X + 10", "Did you mean `x`?"),
        ("add_ten(x)", "return add(x, 10)", "Did you mean `torch.add`?"),
        ("add_ten(x)", "return x.copy() + 10", "Did you mean `x.clone`?"),
        ("add_ten(x)", "return x.clnoe() + 10", "Did you mean `x.clone`?"),
        ("add_ten(x)", "return torch.qwerty(x)", "If PyTorch does have it"),
        ("side_by_side(a, b)", "return a.cat(b)", "Did you mean `torch.cat`?"),
        ("push_reading(x, new)", "x.pop(0)", "`pop` belongs to lists"),
        ("add_ten(x)", "for v in x: v = v + 10\n  return x", "only moves the loop's name"),
        ("trim_border(pictures)", "return pictures[1:-1][1:-1]", "brackets cut dimension 0"),
        ("to_fahrenheit(c)", "k = 1.8; return k(c) + 32", "write `*`"),
        ("center_rows(x)", "return x - x.mean(1, keep_dim=True)", "`x.mean(dim, keepdim)`"),
        ("address(index, strides, offset)", "return index * strides", "whole list or tuple"),
        ("flat(x)", "return x.reshape(x.size)", "never calls it"),
        ("tint(x, gains)", "return x * torch.full((3, 1, 1), 2)", "`gains` is never used"),
        ("softplus_gradient(x)", "return (x.exp() + 1).log().sum()", "part of the way"),
        ("to_fahrenheit(celsius)", "return celsius * 1,8 + 32", "A comma makes a tuple"),
        ("as_column(numbers)", "return torch.tensor(numbers).T", "nothing to a 1-d tensor"),
        ("as_column(numbers)", "return numbers.view(-1, 1)", "is of type `list`"),
        ("address(index, strides, offset)", SUM + "slot = i * s\n  return slot", "replaces `slot`"),
        ("scale_rows(x, f)", "f.unsqueeze(1); return x * f", "`f.unsqueeze(1)` makes a new"),
        ("hwc_to_chw(image)", "return image.transpose(2, 0, 1)", "`x.transpose(dim0, dim1)`"),
        ("one_row_each(x)", "return x.view(-1, len(x))", "right ones, in another order"),
        ("slope_at(f, place)", SLOPE + "return y.grad", "only on the leaves"),
        ("accuracy(scores, labels)", f"return 100 * {SHARE}", "100 times"),
        ("snapshot_of(model)", "return {k: v for k, v in model.state_dict()}", "`.items()`"),
        ("shape_of_broadcast", "'RuntimeError'", "runs without an error"),
    ],
)
def test_the_slip_itself_is_pointed_out(heading, body, said):
    assert said in check(**{name_in(heading): define(heading, body, tensorlab)}).explanation


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("add_ten(x)", "y = x.clone(); y.add_(9); return y"),
        ("add_ten(x)", "y = x.clone(); torch.add(x, 9, out=y); return y"),
        ("add_ten(x)", "n =-1; return x + n"),
        ("amounts_due(prices, counts)", "y = prices.clone(); y.add(1); return y"),
        ("bytes_of_weights(model)", "model.float(); return 0"),
        ("address(index, strides, offset)", SUM + "slot = slot - i * s\n  return slot"),
    ],
)
def test_a_line_that_does_its_work_draws_no_remark(heading, body):
    explanation = check(define(heading, body, tensorlab)).explanation
    assert not re.search("throws it away|replaces|second name", explanation)


LOG = "level = np.zeros(len(rain)); log = []\n  for _ in range(hours):\n    level += rain\n  "
TILES = "return x.unfold(0, size, 1).unfold(1, size, 1)"


@pytest.mark.parametrize(
    ("heading", "body", "said"),
    [
        ("stutter(x, n)", "return x.as_strided((len(x), n), (0, x.stride(0)))", "within `(0, x."),
        ("push_reading(x, new)", "x[:] = x.roll(1); x[-1] = new", "the `1` in `x.roll(1)`"),
        ("sample_to_send(x, n)", "return x[n].clone()", "look at `x[n]`"),
        ("to_fahrenheit(c)", "return c * 5 / 9 + 32", "in `c * 5 / 9`"),
        ("nearest_point(x, to)", "return int((x - to).norm(dim=1).min())", "norm(dim=1).min`"),
        ("count_above(x, n)", "return len([0 for v in x.flatten() if v > n if 0])", "in `[0 for"),
        ("word_similarities(x)", "return x @ x.mT()", "look at `x.mT()`"),
        ("square_tiles(x, size)", TILES, "the `1` in `x.unfold("),
        ("water_log(rain, hours)", LOG + "log.append(torch.tensor(level))\n  return log", "inside"),
    ],
)
def test_the_one_place_that_needs_changing_is_pointed_at(heading, body, said, library):
    assert said in check(define(heading, body, library)).explanation


def test_nothing_is_added_to_an_exercises_own_words(library):
    answer = define("bgr_to_rgb(image)", "return image.flip(1)", library)
    assert check(answer).explanation.endswith("Where are the channels?")


def test_an_answer_that_reaches_outside_itself_is_never_run_in_changed_forms():
    answer = define("push_reading(x, new)", "log(1); x[:] = x.roll(1); x[-1] = new", tensorlab)
    answer.__globals__["log"] = (logged := set()).add
    assert "One small change" not in check(answer).explanation
    assert logged == {1}
