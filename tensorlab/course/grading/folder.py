"""Find the notebooks in what a class handed in: a folder, a zip, zips inside either."""

import os
import shutil
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from tensorlab.course.grading.submission import looks_like_notebook

MAX_UNPACKED_BYTES = 2**30
MAX_ZIP_MEMBERS = 20_000
MAX_ZIP_DEPTH = 4
UTF8_NAME_FLAG = 0x800


class ZipRefused(ValueError):
    """A zip that is damaged, or past a limit."""


@dataclass(frozen=True)
class File:
    """A file that gets a row of results."""

    name: str  # its path within what was handed in, with forward slashes
    path: Path | None  # where its bytes are, if they could be had
    problem: str = ""


@dataclass
class Allowance:
    """What one zip may still unpack, together with the zips inside it."""

    size: int = MAX_UNPACKED_BYTES
    members: int = MAX_ZIP_MEMBERS

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(member.file_size for member in members)  # zipfile never reads past it
        if size > self.size:
            raise ZipRefused(f"the zip is too large: over {MAX_UNPACKED_BYTES >> 30} GiB unpacked")
        if len(members) > self.members:
            raise ZipRefused(f"the zip is too large: over {MAX_ZIP_MEMBERS:,} files")
        self.size -= size
        self.members -= len(members)


@dataclass
class Pile:
    """Sorts what was handed in into `files` to grade and `others`, unpacking into `scratch`."""

    scratch: Path
    zip_encoding: str = "utf-8"
    files: list[File] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        try:
            "".encode(self.zip_encoding)
        except LookupError:
            raise ValueError(f"there is no text encoding called {self.zip_encoding!r}") from None

    def add(self, handed_in: Path) -> None:
        """Take a folder, a zip or a single notebook."""
        if handed_in.is_dir():
            self._add_folder(handed_in)
        elif _is_zip(handed_in.name) or zipfile.is_zipfile(handed_in):
            self._add_zip(handed_in, "", Allowance(), depth=1)
        else:
            self._add_file(File(handed_in.name, handed_in), Allowance(), depth=0)
        if not self.files:
            raise ValueError(f"there is no notebook in {handed_in}")
        self.files.sort(key=lambda file: file.name)
        self.others.sort()

    def _add_folder(self, top: Path) -> None:
        def note_unreadable(error: OSError) -> None:
            name = Path(error.filename).relative_to(top).as_posix()
            self.files.append(File(name, None, f"the folder cannot be read: {error.strerror}"))

        for folder, _, names in os.walk(top, onerror=note_unreadable):
            for path in (Path(folder, name) for name in names):
                name = path.relative_to(top).as_posix()
                if not _is_litter(name):
                    self._add_file(File(name, path), Allowance(), depth=0)

    def _add_file(self, file: File, allowance: Allowance, depth: int) -> None:
        if file.path is not None and _is_zip(file.name):
            try:
                self._add_zip(file.path, f"{file.name}/", allowance, depth + 1)
            except ZipRefused as refusal:
                self.files.append(File(file.name, None, str(refusal)))
        elif _deserves_a_row(file):
            self.files.append(file)
        else:
            self.others.append(file.name)

    def _add_zip(self, path: Path, prefix: str, allowance: Allowance, depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            raise ZipRefused(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
            raise ZipRefused(f"the zip cannot be read: {error}") from error
        with archive:
            allowance.spend(archive.infolist())
            for member in archive.infolist():
                name, problem = self._name_of(member)
                if not name.endswith("/") and not _is_litter(name):
                    file = self._unpack(archive, member, prefix + name, problem)
                    self._add_file(file, allowance, depth)

    def _name_of(self, member: zipfile.ZipInfo) -> tuple[str, str]:
        """A member's name, and a warning if the zip's encoding is not the one that we were told."""
        name, problem = member.orig_filename, ""
        if not member.flag_bits & UTF8_NAME_FLAG:
            try:
                name = name.encode("cp437").decode(self.zip_encoding)  # zipfile assumed cp437
            except UnicodeDecodeError:
                problem = f"the file's name is not {self.zip_encoding}: try --zip-encoding"
        return name.replace("\\", "/").removeprefix("./"), problem

    def _unpack(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, problem: str
    ) -> File:
        path = self.scratch / uuid4().hex  # the zip has no say in where anything is written
        try:
            with archive.open(member) as packed, path.open("xb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except Exception as error:  # each compression method fails with classes of its own
            reason = "it needs a password" if member.flag_bits & 1 else error
            return File(name, None, f"cannot be unpacked: {reason}")
        return File(name, path, problem)


def _deserves_a_row(file: File) -> bool:
    """Whether a file is, or was meant to be, a student's notebook."""
    if file.path is None or file.name.lower().endswith(".ipynb"):
        return True
    return looks_like_notebook(file.path)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_litter(name: str) -> bool:
    """Whether a program left this file behind: a checkpoint, macOS's notes, an environment."""
    *folders, file = name.split("/")
    litter = {".ipynb_checkpoints", ".virtual_documents", "__MACOSX", ".git", "site-packages"}
    return file.startswith("._") or file == ".DS_Store" or not litter.isdisjoint(folders)
