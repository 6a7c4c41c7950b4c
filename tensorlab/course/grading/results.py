"""What grading finds out."""

from dataclasses import dataclass, field

from tensorlab.language import say

CORRECT, INCORRECT, NOT_ATTEMPTED = STATUSES = ("correct", "incorrect", "not attempted")
NOTES_SHOWN = 5


@dataclass
class Notice:
    """A sentence that is put into words only when shown, since its readers' languages differ."""

    message: str
    values: dict[str, "str | int | Notice"] = field(default_factory=dict)

    def __str__(self) -> str:
        return say(self.message, **self.values)


def notice(message: str, /, **values: str | int | Notice) -> Notice:
    """Like `phrase`, this marks its message for the catalogues."""
    return Notice(message, values)


def in_one_line(notes: list[Notice], at_most: int = NOTES_SHOWN) -> str:
    shown, rest = [str(each) for each in notes[:at_most]], notes[at_most:]
    return "; ".join([*shown, say("and {count} more", count=len(rest))] if rest else shown)


@dataclass(frozen=True)
class Remarks:
    """What is said and drawn of a wrong answer, in one language."""

    explanation: str
    evidence: str = ""
    picture: str = ""  # its name in the store


@dataclass
class Answer:
    """The verdict on one exercise in one file."""

    exercise: str
    lesson: int
    status: str = NOT_ATTEMPTED
    misconception: str | None = None
    source: str = ""  # of a wrong answer, as the student wrote it
    diagnoses: dict[str, Remarks] = field(default_factory=dict)  # by language


@dataclass
class Grade:
    """The verdict on one file. A student is shown its `problems`, and only the teacher `flags`."""

    answers: list[Answer] = field(default_factory=list)
    problems: list[Notice] = field(default_factory=list)
    flags: list[Notice] = field(default_factory=list)

    def of(self, lesson: int) -> "Grade":
        """That part of it which is on one lesson."""
        return Grade([answer for answer in self.answers if answer.lesson == lesson])

    @property
    def lesson(self) -> int | None:
        return self.answers[0].lesson if self.answers else None

    @property
    def correct(self) -> int:
        return sum(answer.status == CORRECT for answer in self.answers)

    @property
    def attempted(self) -> int:
        return sum(answer.status != NOT_ATTEMPTED for answer in self.answers)

    @property
    def total(self) -> int:
        return len(self.answers)

    @property
    def is_blank(self) -> bool:
        """Whether this is a lesson that shows no sign of work."""
        return bool(self.answers) and not self.attempted and not self.notes

    @property
    def notes(self) -> list[Notice]:
        return [*self.flags, *self.problems]
