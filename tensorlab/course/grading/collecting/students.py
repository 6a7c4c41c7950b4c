"""Sort a pile of files by student.

A platform's file names say who is who. Failing that, a folder is one student's unless its notebooks
show otherwise, and a loose file is one student's. A name alone never makes two hand-ins of the same
lesson one student's.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath

from tensorlab.course.grading.collecting.folder import ListedFile, Pile
from tensorlab.course.grading.collecting.platforms import Platform, PlatformLabel, labels
from tensorlab.course.grading.collecting.roster import Member, Roster, spellings, words
from tensorlab.course.grading.collecting.submission import UnreadableNotebook, read_submission
from tensorlab.course.grading.results import Grade, Notice, notice
from tensorlab.language import phrase

# A file like this, on its own, is somebody's work in the wrong form.
WRONG_FORMS = {
    ".py",
    ".html",
    ".htm",
    ".pdf",
    ".doc",
    ".docx",
    ".rar",
    ".7z",
    ".tar",
    ".gz",
    ".tgz",
}
LESSON_FILE = re.compile(r"\d\d-[a-z]")
COPY = re.compile(r"(-fresh(-\d+)?|-Copy\d+| ?\(\d+\)| copy| - Copy| - 副本)$")
RESENT = re.compile(rf"{COPY.pattern}|-\d\d?$")  # but 04-1 and 04-2 may be two students'
RENAMED = re.compile(r"(?<=.)-\d+(?=\.\w+$)")
TOP = PurePosixPath()


@dataclass(eq=False)
class HandIn:
    """One of a student's files."""

    file: ListedFile
    place: PurePosixPath  # where it lay among the student's own files
    label: PlatformLabel | None = None
    source: str = ""  # the folder or id that it came under, before any names were compared
    is_notebook: bool = False
    signed: str = ""  # what its name cell says
    lesson: int | None = None
    language: str = ""
    is_readable: bool = False
    grade: Grade = field(default_factory=Grade)

    @property
    def when(self) -> datetime | None:
        return self.label.when if self.label else None

    @property
    def order(self) -> tuple[datetime, int]:
        """Later attempts sort later, where the platform says which they are."""
        return self.when or datetime.min, self.label.serial if self.label else 0

    @property
    def short_name(self) -> str:
        return self.place.name or self.file.place.name


@dataclass(eq=False)
class Student:
    id: str
    name: str
    hand_ins: list[HandIn] = field(default_factory=list)
    member: Member | None = None
    notes: list[Notice] = field(default_factory=list)

    @property
    def notebooks(self) -> list[HandIn]:
        return [each for each in self.hand_ins if each.is_notebook]

    def files_with(self, notebook: HandIn) -> list[HandIn]:
        """What came with a notebook. Signing a classmate's name does not bring theirs."""
        others = (each for each in self.hand_ins if not each.is_notebook)
        own = [o for o in others if (o.source, o.when) == (notebook.source, notebook.when)]
        if self.platform is Platform.CANVAS:  # it renames helper.py to helper-1.py when sent again
            resent = {o.place.parent / RENAMED.sub("", o.place.name): o for o in own}
            taken = {o.place for o in own}
            own += [replace(o, place=place) for place, o in resent.items() if place not in taken]
        return own

    def has_others_with(self, notebook: HandIn) -> bool:
        """Whether it is one of several notebooks that were handed in together."""
        return sum(each.order == notebook.order for each in self.notebooks) > 1

    def is_untouched(self, notebook: HandIn) -> bool:
        """Whether it was not handed in as work, but only came along with the folder."""
        return notebook.grade.is_blank and self.has_others_with(notebook)

    @property
    def platform(self) -> Platform | None:
        return next((each.label.platform for each in self.hand_ins if each.label), None)

    @property
    def signatures(self) -> list[str]:
        return list(dict.fromkeys(each.signed for each in self.hand_ins if each.signed))

    @property
    def lessons(self) -> set[int]:
        return {each.lesson for each in self.hand_ins if each.lesson is not None}


def find_students(
    pile: Pile, top: str, lesson_of: dict[str, int], roster: Roster | None = None
) -> list[Student]:
    """Everyone who handed in, and everyone on the roster. `top` is the pile's own name."""
    hand_ins = [_glance_at(file, lesson_of) for file in pile.files]
    hand_ins += [HandIn(file, file.place) for file in pile.others]
    students = _by_platform(hand_ins, top)
    rest = [each for each in hand_ins if each.label is None]
    if students:  # beside a platform's download lies its index, or the teacher's notes
        rest = [each for each in rest if each.is_notebook]
    students += _by_name(list(_by_folder(rest, TOP, is_the_class=True, top=top)))
    if roster is not None:
        students = _by_roster(students, roster)
    _tell_apart(students)
    return students


def _glance_at(file: ListedFile, lesson_of: dict[str, int]) -> HandIn:
    hand_in = HandIn(file, file.place, is_notebook=True)
    try:
        if file.path is not None:
            submission = read_submission(file.path)
            hand_in.signed, hand_in.lesson = submission.student, submission.lesson(lesson_of)
            hand_in.language, hand_in.is_readable = submission.language, True
    except UnreadableNotebook:
        pass  # the grader says why
    return hand_in


def _by_platform(hand_ins: list[HandIn], top: str) -> list[Student]:
    found = labels((each.place for each in hand_ins), top)
    students: dict[tuple[Platform, str], Student] = {}
    for each in hand_ins:
        if entry := next((at for at in (each.place, *each.place.parents) if at in found), None):
            each.label = label = found[entry]
            each.place = label.file / each.place.relative_to(entry)
            student = students.setdefault((label.platform, label.id), Student(label.id, label.name))
            each.source = label.id
            student.hand_ins.append(each)
    for student in students.values():
        # Canvas writes "lovelaceada", and Blackboard and GitHub give no name at all.
        fuller = (name for name in student.signatures if student.name in {"", *spellings(name)})
        student.name = _name_on_receipt(student) or next(fuller, student.name or student.id)
        student.hand_ins = [
            each for each in student.hand_ins if each.place.name
        ] or student.hand_ins
        if not _agree(student.signatures):
            differ = phrase("the name cells differ: {names}")
            student.notes.append(notice(differ, names=", ".join(student.signatures)))
    return list(students.values())


def _name_on_receipt(student: Student) -> str:
    """Beside each attempt, Blackboard puts a text file that begins `Name: Ada Lovelace (ada)`."""
    for each in student.hand_ins:
        if student.platform is Platform.BLACKBOARD and not each.place.name and each.file.path:
            with each.file.path.open(encoding="utf-8-sig", errors="replace") as receipt:
                if match := re.match(r"[^:：]+[:：] ?(.+) \(", receipt.readline(300)):
                    return match[1]
    return ""


def _by_folder(
    hand_ins: list[HandIn], folder: PurePosixPath, *, is_the_class: bool, top: str
) -> Iterator[Student]:
    notebooks = [each for each in hand_ins if each.is_notebook]
    if _is_one_students(notebooks, folder, is_the_class=is_the_class):
        for each in hand_ins:
            each.place = each.place.relative_to(folder)
        yield _unlabelled(folder if folder.name else PurePosixPath(top), hand_ins, ".zip")
        return
    subfolders: dict[PurePosixPath, list[HandIn]] = defaultdict(list)
    loose: dict[str, list[HandIn]] = defaultdict(list)
    for each in hand_ins:
        first, *deeper = each.place.relative_to(folder).parts or (".",)
        (subfolders[folder / first] if deeper else loose[each.place.stem]).append(each)
    for subfolder, inside in subfolders.items():
        if any(map(_is_work, inside)):
            is_all = is_the_class and sum(each.is_notebook for each in inside) == len(notebooks)
            yield from _by_folder(inside, subfolder, is_the_class=is_all, top=top)
    for alike in loose.values():  # ada.html belongs with ada.ipynb
        if any(map(_is_work, alike)):
            place = alike[0].place
            for each in alike:
                each.place = PurePosixPath(each.place.name)
            yield _unlabelled(place, alike, place.suffix)


def _is_work(hand_in: HandIn) -> bool:
    return hand_in.is_notebook or hand_in.place.suffix.lower() in WRONG_FORMS


def _is_one_students(notebooks: list[HandIn], folder: PurePosixPath, *, is_the_class: bool) -> bool:
    if not _agree(each.signed for each in notebooks):
        return False
    if is_the_class and len(notebooks) == 1:
        return bool(folder.name) and notebooks[0].place.parent == folder
    if is_the_class:  # only a learner's own folder of lessons looks like this
        names = [each.place.name for each in notebooks if each.lesson is not None]
        in_one_place = {each.place.parent for each in notebooks} == {folder}
        is_lessons = len(names) > 1 and all(map(LESSON_FILE.match, names))
        return in_one_place and is_lessons and not _has_rivals(notebooks)
    return all(each.signed for each in notebooks) or not _has_rivals(notebooks)


def _has_rivals(notebooks: list[HandIn]) -> bool:
    """Whether a lesson is here twice, other than as 04.ipynb and its copy 04-fresh.ipynb."""
    stems = defaultdict(list)
    for each in notebooks:
        if each.lesson is not None:
            stems[each.lesson].append(str(each.place.with_suffix("")))
    return any(len({COPY.sub("", stem) for stem in same}) > 1 for same in stems.values())


def _agree(names: Iterable[str]) -> bool:
    """Whether these could all be one person's, as "Ada" and "ada lovelace" could."""
    given = sorted({frozenset(words(name)) for name in names}, key=len)
    return all(shorter <= longer for shorter, longer in itertools.pairwise(given))


def _unlabelled(place: PurePosixPath, hand_ins: list[HandIn], suffix: str) -> Student:
    student = Student(str(place).removesuffix(suffix), "", hand_ins)
    for each in hand_ins:
        each.source = str(place)
    student.name = max(student.signatures, key=len, default=place.name.removesuffix(suffix))
    return student


def _by_name(students: list[Student]) -> list[Student]:
    """ada-03.ipynb and ada-04.ipynb are one student's, if both are signed alike."""
    namesakes: dict[object, list[Student]] = defaultdict(list)
    for student in students:
        namesakes[student.name.casefold() if student.signatures else student].append(student)
    return [
        student
        for group in namesakes.values()
        for student in (group if _share_a_lesson(group) else [_merged(group)])
    ]


def _share_a_lesson(students: list[Student]) -> bool:
    lessons = [lesson for student in students for lesson in student.lessons or {-1}]
    return len(lessons) > len(set(lessons))


def _merged(students: list[Student]) -> Student:
    hand_ins = [each for student in students for each in student.hand_ins]
    notes = [each for student in students for each in student.notes]
    return Student(students[0].id, students[0].name, hand_ins, notes=notes)


def _by_roster(students: list[Student], roster: Roster) -> list[Student]:
    by_id: dict[str, set[Member]] = defaultdict(set)
    by_name: dict[str, set[Member]] = defaultdict(set)
    for member in roster.members:
        for id in member.other_ids:
            by_id[id.casefold()].add(member)
        for spelling in spellings(member.name):
            by_name[spelling].add(member)
    primary = {member.id.casefold(): member for member in roster.members}

    def guesses(student: Student) -> Iterator[set[Member]]:
        if student.platform is None or student.platform is Platform.BRIGHTSPACE:
            given = student.name if student.platform else PurePosixPath(student.id).name
            for text in (given, RESENT.sub("", given), *student.signatures):
                yield from (by_id[part] for part in _parts(text))
                yield {member for spelling in spellings(text) for member in by_name[spelling]}
                yield from (by_name["".join(words(part))] for part in text.split(" - "))
        elif student.platform is not roster.platform:
            yield {member for spelling in spellings(student.name) for member in by_name[spelling]}

    certain: dict[Member, list[Student]] = defaultdict(list)
    likely: dict[Member, list[Student]] = defaultdict(list)
    for student in students:
        if named := primary.get(student.id.casefold()) or _only(by_id[student.id.casefold()]):
            certain[named].append(student)
        elif guessed := next(filter(None, map(_only, guesses(student))), None):
            likely[guessed].append(student)

    enrolled, placed = [], set()
    for member in roster.members:
        own = certain[member] + likely[member]
        is_resent = len({RESENT.sub("", each.id) for each in own}) == 1
        own = certain[member] if _share_a_lesson(own) and not is_resent else own
        placed.update(own)
        enrolled.append(student := _merged([Student(member.id, member.name or member.id), *own]))
        student.member = member
    strangers = [student for student in students if student not in placed]
    for student in strangers:
        student.notes.append(notice("not on the roster, or not to be told from a classmate"))
    return enrolled + strangers


def _only(members: set[Member]) -> Member | None:
    return next(iter(members)) if len(members) == 1 else None


def _parts(text: str) -> list[str]:
    """Where an id may be in a name that a student chose, longest first.

    >>> _parts("hw-j-Li 2026001李雷")
    ['hw-j-li 2026001李雷', 'j-li 2026001李雷', 'li 2026001李雷', '2026001李雷', '2026001']
    """
    text = text.casefold()
    endings = [text[gap.end() :] for gap in re.finditer(r"[-_ ]+", text)]
    parts = [text, *endings, *text.split(" - "), *re.findall(r"[a-z]*\d{4,}", text)]
    # In "lesson-4", the 4 is nobody's id.
    return [part for part in dict.fromkeys(parts) if part == text or not re.match(r"\d{,3}$", part)]


def _tell_apart(students: list[Student]) -> None:
    """Give each student an id of their own, and point out namesakes who have no other."""
    names = Counter(student.name.casefold() for student in students)
    ids: Counter[str] = Counter()
    for student in students:
        ids[student.id.casefold()] += 1
        if (count := ids[student.id.casefold()]) > 1:
            student.id += f" ({count})"
        if names[student.name.casefold()] > 1 and not (student.platform or student.member):
            student.notes.append(notice("another row has the same name"))
