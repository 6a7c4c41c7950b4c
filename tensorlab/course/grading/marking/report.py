"""One page that tells a teacher what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tensorlab import language
from tensorlab.course.diagnosis.misconceptions import GENERAL
from tensorlab.course.grading.collecting.students import Student
from tensorlab.course.grading.marking.excerpts import excerpt
from tensorlab.course.grading.marking.gradebook import Gradebook
from tensorlab.course.grading.marking.pages import render
from tensorlab.course.grading.marking.spreadsheets import notebooks
from tensorlab.course.grading.results import CORRECT, INCORRECT, STATUSES, Answer
from tensorlab.course.grading.store import Store
from tensorlab.language import say, say_count

MISCONCEPTIONS_SHOWN = 10


class Reteaching:
    """Something to teach again: one misconception, over the whole class."""

    def __init__(self, sightings: list[tuple[Student, Answer]]) -> None:
        self.students = sorted(student.name for student in {student for student, _ in sightings})
        self.size = say_count("{count} student", "{count} students", len(self.students))
        exercises = Counter(answer.exercise for _, answer in sightings).most_common()
        self.seen_in = ", ".join(f"`{name}` ({times})" for name, times in exercises)

        # One real wrong answer, from the commonest exercise, stands for all those like it.
        self.specimen = next(each for _, each in sightings if each.exercise == exercises[0][0])
        self.diagnosis = self.specimen.diagnoses[language.current()]
        unnamed = say("other mistakes in {exercise}", exercise=self.specimen.exercise)
        self.name = self.specimen.misconception or unnamed
        general = GENERAL.get(self.specimen.misconception or "")
        self.summary = say(general.summary) if general else ""
        self.lesson_to_revisit = (general and general.lesson) or self.specimen.lesson


@dataclass(frozen=True)
class Tally:
    """How the class did on one exercise."""

    statuses: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(STATUSES, 0)))
    misconceptions: Counter[str] = field(default_factory=Counter)


def report(book: Gradebook, store: Store, other_files: list[str]) -> bytes:
    statuses = [answer.status for _, answer in _answers(book)]
    to_look_at = sum(bool(row.look) for row in book.rows)
    return render(
        "report",
        summary=say_count(
            "{count} student. Correct answers: {correct} of {total}.",
            "{count} students. Correct answers: {correct} of {total}.",
            len(book.rows),
            correct=statuses.count(CORRECT),
            total=len(statuses),
        ),
        to_look_at=to_look_at
        and say_count("{count} needs a look.", "{count} need a look.", to_look_at),
        topics=commonest_misconceptions(book)[:MISCONCEPTIONS_SHOWN],
        tallies=tallies_by_lesson(book),
        rows=book.rows,
        notebooks=[(each, by) for each, by in notebooks(book) if not by.is_untouched(each)],
        other_files=other_files,
        picture=store.picture,
        excerpt=excerpt,
    )


def commonest_misconceptions(book: Gradebook) -> list[Reteaching]:
    """Every misconception in the class, ordered by how many students showed it.

    Wrong answers that the checker could not name are a topic too, one for each exercise.
    """
    sightings = defaultdict(list)
    for student, answer in _answers(book):
        if answer.status == INCORRECT:
            unnamed_in = None if answer.misconception else answer.exercise
            sightings[answer.misconception, unnamed_in].append((student, answer))
    topics = map(Reteaching, sightings.values())
    return sorted(topics, key=lambda topic: (-len(topic.students), topic.name))


def tallies_by_lesson(book: Gradebook) -> dict[int, dict[str, Tally]]:
    tallies: dict[int, dict[str, Tally]] = defaultdict(dict)
    for _, answer in _answers(book):
        tally = tallies[answer.lesson].setdefault(answer.exercise, Tally())
        tally.statuses[answer.status] += 1
        if answer.misconception:
            tally.misconceptions[answer.misconception] += 1
    return dict(sorted(tallies.items()))


def _answers(book: Gradebook) -> Iterator[tuple[Student, Answer]]:
    """Those of each student's latest attempt at each lesson."""
    for row in book.rows:
        for lesson in row.latest:
            yield from ((row.student, answer) for answer in row.answers(lesson))
