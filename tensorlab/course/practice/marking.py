"""Judge an answer that was typed into a box: by what it says, however it is written."""

import re
import unicodedata
from typing import Any, NamedTuple

import tensorlab
from tensorlab.course.diagnosis.predictions import agree, meaning
from tensorlab.course.practice.question import ERROR, Question
from tensorlab.language import say

LONGEST_ANSWER = 200  # characters
WRAPPED = re.compile(r"(?:torch\.)?(?:Size|tensor)\((.*)\)")


class Judgement(NamedTuple):
    right: bool
    misconception: str | None = None
    message: str = ""


def mark(question: Question, typed: str) -> Judgement | None:
    """None if `typed` is no answer at all, which is not held against the learner."""
    yours = _read(typed)
    if yours is None:
        return None
    if _says(yours, question.answer):
        return Judgement(True)
    for mistake in question.mistakes:
        if _says(yours, mistake.answer):
            return Judgement(False, mistake.misconception, say(mistake.message))
    return Judgement(False)


def _read(typed: str) -> Any:
    """
    >>> _read("torch.Size([2, 3])"), _read("（2，3）"), _read("RuntimeError"), _read("long")
    ([2, 3], [2, 3], 'error', 'int64')
    """
    if len(typed) > LONGEST_ANSWER:
        return None
    text = unicodedata.normalize("NFKC", typed).strip()  # a Chinese keyboard's commas are wide
    said = meaning(WRAPPED.sub(r"\1", text))
    if not isinstance(said, str):
        return said
    if said.endswith(ERROR) or said == say("error"):
        return ERROR
    if isinstance(dtype := getattr(tensorlab, said, None), tensorlab.dtype):
        return meaning(str(dtype))
    return {"view": True, "copy": False, say("view"): True, say("copy"): False}.get(said)


def _says(yours: Any, answer: Any) -> bool:
    """In a box, `(4)` may stand for `(4,)`."""
    return agree(yours, meaning(answer)) or (
        isinstance(answer, tuple) and agree([yours], meaning(answer))
    )
