"""What grading finds out."""

from dataclasses import dataclass, field

CORRECT, INCORRECT, NOT_ATTEMPTED = STATUSES = ("correct", "incorrect", "not attempted")


@dataclass(frozen=True, slots=True)
class Answer:
    """The verdict on one exercise in one file."""

    exercise: str
    status: str
    misconception: str | None = None


@dataclass
class Grade:
    """The verdict on one file."""

    file: str
    student: str = ""
    lesson: int | None = None
    answers: list[Answer] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def correct(self) -> int:
        return sum(answer.status == CORRECT for answer in self.answers)

    @property
    def total(self) -> int:
        return len(self.answers)

    @property
    def problem(self) -> str:
        """The first few problems, on one line."""
        shown, rest = self.problems[:5], self.problems[5:]
        return "; ".join([*shown, f"and {len(rest)} more"] if rest else shown)


@dataclass(frozen=True)
class Specimen:
    """One real wrong answer, kept to illustrate all those like it."""

    message: str  # the checker's: a line of explanation, then the evidence
    png: bytes | None = None


@dataclass
class ClassResults:
    grades: list[Grade] = field(default_factory=list)
    specimens: dict[Answer, Specimen] = field(default_factory=dict)
    other_files: list[str] = field(default_factory=list)  # handed in, but not notebooks
