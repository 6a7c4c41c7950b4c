"""One page that tells a teacher what to teach again. It needs no network and no other file."""

import base64
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import jinja2

from tensorlab.course.catalogue import exercises, lessons
from tensorlab.course.exercise import Exercise
from tensorlab.course.grading.excerpts import excerpt
from tensorlab.course.grading.results import INCORRECT, STATUSES, Answer, ClassResults, Specimen
from tensorlab.course.misconceptions import GENERAL

MISCONCEPTIONS_SHOWN = 10


@dataclass(frozen=True)
class Topic:
    """Something to teach again: one misconception, over the whole class."""

    name: str
    summary: str
    students: list[str]
    exercises: list[tuple[str, int]]  # where it was made, and how often: commonest first
    lesson: int  # the one to revisit
    example: Exercise  # the first of `exercises`
    specimen: Specimen | None  # one student's answer to it


@dataclass(frozen=True)
class Tally:
    """How the class did on one exercise."""

    exercise: str
    statuses: dict[str, int]
    misconceptions: list[tuple[str | None, int]]


def write_report(results: ClassResults, path: Path) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    page = templates.get_template("report.html.jinja").render(
        results=results,
        excerpt=excerpt,
        topics=commonest_misconceptions(results)[:MISCONCEPTIONS_SHOWN],
        tallies=tallies_by_lesson(results),
        titles={lesson.number: f"{lesson.number:02} · {lesson.title}" for lesson in lessons()},
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def commonest_misconceptions(results: ClassResults) -> list[Topic]:
    """Every misconception in the class, ordered by how many students showed it.

    Wrong answers that the checker could not name are a topic too, one for each exercise.
    """
    sightings: dict[str, list[tuple[str, Answer]]] = defaultdict(list)
    for grade in results.grades:
        for answer in grade.answers:
            if answer.status == INCORRECT:
                name = answer.misconception or f"other mistakes in {answer.exercise}"
                sightings[name].append((grade.student or grade.file, answer))
    found = [_summarise(name, seen, results.specimens) for name, seen in sightings.items()]
    return sorted(found, key=lambda each: (-len(each.students), each.name))


def tallies_by_lesson(results: ClassResults) -> dict[int, list[Tally]]:
    answers: dict[str, list[Answer]] = defaultdict(list)
    for grade in results.grades:
        for answer in grade.answers:
            answers[answer.exercise].append(answer)
    tallies: dict[int, list[Tally]] = defaultdict(list)
    for exercise in exercises():
        if exercise.name in answers:
            tallies[exercise.lesson].append(_tally(exercise.name, answers[exercise.name]))
    return tallies


def _summarise(
    name: str, sightings: list[tuple[str, Answer]], specimens: dict[Answer, Specimen]
) -> Topic:
    counts = Counter(answer for _, answer in sightings).most_common()
    commonest = counts[0][0]
    exercise = next(each for each in exercises() if each.name == commonest.exercise)
    general = GENERAL.get(name)
    return Topic(
        name=name,
        summary=general.summary if general else "",
        students=sorted({student for student, _ in sightings}),
        exercises=[(answer.exercise, count) for answer, count in counts],
        lesson=(general and general.lesson) or exercise.lesson,
        example=exercise,
        specimen=specimens.get(commonest),
    )


def _tally(exercise: str, answers: list[Answer]) -> Tally:
    statuses = Counter(answer.status for answer in answers)
    mistakes = Counter(answer.misconception for answer in answers if answer.misconception)
    return Tally(
        exercise, {status: statuses[status] for status in STATUSES}, [*mistakes.most_common(3)]
    )
