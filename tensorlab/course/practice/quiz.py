"""A quiz with a variant for each student, and the key that `tensorlab grade` marks it by.

The key holds the questions and answers themselves, so it outlives any change to how they are made.
"""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from tensorlab.course.exercise import Exercise, Mistake
from tensorlab.course.practice.generating import in_turn, new_question, topics_named
from tensorlab.language import say

FORMAT = 1
LESSON = 100  # in grades.csv, where a teacher's own lessons begin
VARIANT_LINE = re.compile(r"""^variant *= *["'](\w+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Item:
    """One question of one variant. Each mistake is an answer, a misconception and a message."""

    topic: str
    code: str
    answer: Any
    why: str
    mistakes: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Variant:
    """`student_id` and `student` are empty if there was no roster."""

    code: str
    student_id: str
    student: str
    items: Sequence[Item]

    def exercises(self) -> list[Exercise]:
        return [_exercise(number, item) for number, item in enumerate(self.items, start=1)]


def make_variants(
    students: Sequence[tuple[str, str]], count: int, topics: Iterable[str] | None, seed: int | None
) -> list[Variant]:
    """Question n has the same form for everyone, so that the variants are equally hard."""
    rng, seen = Random(seed), set[str]()
    turns = in_turn(rng, topics_named(topics))
    plan = [(topic, rng.randrange(len(topic.forms))) for topic in islice(turns, count)]
    codes = rng.sample(range(16**5, 16**6), len(students))
    variants = []
    for code, (id, name) in zip(codes, students, strict=True):
        drawn = (new_question(topic, rng, seen, form) for topic, form in plan)
        items = [Item(q.topic, q.code, q.answer, q.draft.why, q.mistakes) for q in drawn]
        variants.append(Variant(f"{code:x}", id, name, items))
    return variants


def key_of(variants: Sequence[Variant]) -> str:
    key = {"quiz": FORMAT, "variants": [asdict(variant) for variant in variants]}
    return json.dumps(key, ensure_ascii=False, indent=1) + "\n"


def read_key(path: Path) -> list[Variant] | None:
    """None if this is some other file, such as a teacher's exercises or their hand-out."""
    stored = path.read_bytes()
    is_object = stored.removeprefix(BOM_UTF8).lstrip().startswith(b"{")  # a hand-out is a list
    if path.suffix.lower() != ".json" or not is_object:
        return None
    try:
        key = json.loads(stored)
        if key["quiz"] <= FORMAT:
            return [
                Variant(**each | {"items": [Item(**item) for item in each["items"]]})
                for each in key["variants"]
            ]
    except (ValueError, KeyError, TypeError) as error:
        damaged = say("{file} is not a whole quiz key: {error}", file=path.name, error=error)
        raise ValueError(damaged) from error
    raise ValueError(say("{file} was made by a later tensorlab: install that", file=path.name))


def question_name(number: int) -> str:
    return f"question_{number}"


def _exercise(number: int, item: Item) -> Exercise:
    return Exercise(
        question_name(number),
        LESSON,
        lambda: item.answer,
        is_prediction=True,
        why=item.why,
        known_mistakes=[Mistake(*mistake) for mistake in item.mistakes],
    )
