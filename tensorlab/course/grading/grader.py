"""Grade every file that a class handed in, several at a time."""

import asyncio
from collections.abc import Callable

from tensorlab.course import exercises
from tensorlab.course.grading.folder import File, Pile
from tensorlab.course.grading.results import NOT_ATTEMPTED, Answer, ClassResults, Grade, Specimen
from tensorlab.course.grading.sitting import Rules, Sitting
from tensorlab.course.grading.submission import Unreadable, read_submission


def grade_pile(pile: Pile, rules: Rules, jobs: int, on_graded: Callable[[], None]) -> ClassResults:
    """Grade the pile's files in `jobs` kernels at once, calling `on_graded` after each."""
    results = ClassResults(other_files=pile.others)
    waiting = iter(pile.files)

    async def grade_until_none_waits() -> None:
        for file in waiting:
            results.grades.append(await _grade_file(file, rules, results.specimens))
            on_graded()

    async def grade_all() -> None:
        await asyncio.gather(*(grade_until_none_waits() for _ in range(jobs)))

    asyncio.run(grade_all())
    results.grades.sort(key=lambda grade: grade.file)
    return results


async def _grade_file(file: File, rules: Rules, specimens: dict[Answer, Specimen]) -> Grade:
    grade = Grade(file.name, problems=[file.problem] if file.problem else [])
    if file.path is None:
        return grade
    try:
        submission = read_submission(file.path)
    except Unreadable as reason:
        grade.problems.append(str(reason))
        return grade

    grade.student = submission.student
    grade.problems += submission.problems
    lesson_of = {each.name: each.lesson for each in exercises()}
    grade.lesson = submission.lesson(lesson_of)
    if grade.lesson is None:
        grade.problems.append("no known exercise is in this notebook, so it was not run")
        return grade
    for other in sorted(submission.lessons_checked(lesson_of) - {grade.lesson}):
        grade.problems.append(f"it also holds lesson {other:02}, which was not graded")

    sitting = Sitting(submission.cells, grade.lesson, rules, specimens)
    try:
        await sitting.sit()
    except Exception as error:  # whatever one notebook has brought about, the others are graded
        grade.problems.append(f"grading could not finish: {type(error).__name__}: {error}")
    grade.problems += sitting.problems
    grade.answers = [
        sitting.answers.get(name, Answer(name, NOT_ATTEMPTED)) for name in sitting.names
    ]
    return grade
