"""List the files that a class handed in: in a folder, a zip, zips inside either."""

import os
import shutil
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from uuid import uuid4

from tensorlab.course.grading.collecting.submission import looks_like_notebook
from tensorlab.course.grading.results import Notice, notice
from tensorlab.course.memory.folder import MARK
from tensorlab.course.memory.journal import SUBFOLDER
from tensorlab.language import FOLDER_FILE, phrase, say

MAX_UNPACKED_BYTES = 2**30
MAX_ZIP_MEMBERS = 20_000
MAX_ZIP_DEPTH = 4
MAX_FOLDER_DEPTH = 40
UTF8_NAME_FLAG = 0x800
UNICODE_PATH_FIELD = 0x7075
LITTER = {
    *(".ipynb_checkpoints", ".virtual_documents", "__MACOSX", ".DS_Store", ".git", "__pycache__"),
    *(".venv", "site-packages", "node_modules"),
    *(SUBFOLDER, MARK, FOLDER_FILE),
}
# An environment may have any name, or be the very folder that holds the student's work.
SIGNS = {"pyvenv.cfg", "conda-meta"}
IN_AN_ENVIRONMENT = {*SIGNS, "bin", "etc", "include", "lib", "lib64", "library", "scripts", "share"}


class ZipRefused(ValueError):
    """A zip that is damaged, or past a limit. Its argument is the `Notice` that says which."""


@dataclass(eq=False)
class ListedFile:
    name: str  # its path within what was handed in, with forward slashes
    path: Path | None  # where its bytes are, if they could be had
    problem: Notice | None = None

    @property
    def place(self) -> PurePosixPath:
        return PurePosixPath(self.name)


@dataclass
class Allowance:
    """What one zip may still unpack, together with the zips inside it."""

    size: int = MAX_UNPACKED_BYTES
    members: int = MAX_ZIP_MEMBERS

    def spend(self, members: Collection[zipfile.ZipInfo]) -> None:
        size = sum(member.file_size for member in members)  # zipfile never reads past it
        if size > self.size:
            too_large = phrase("the zip is too large: over {size} GiB unpacked")
            raise ZipRefused(notice(too_large, size=MAX_UNPACKED_BYTES >> 30))
        if len(members) > self.members:
            too_many = phrase("the zip is too large: over {count:,} files")
            raise ZipRefused(notice(too_many, count=MAX_ZIP_MEMBERS))
        self.size -= size
        self.members -= len(members)


@dataclass
class Pile:
    """Sorts what was handed in into `files` to grade and `others`, unpacking into `scratch`."""

    scratch: Path
    zip_encoding: str = "utf-8"
    teachers_own: Collection[Path] = ()  # resolved paths to pass over, wherever they lie
    files: list[ListedFile] = field(default_factory=list)
    others: list[ListedFile] = field(default_factory=list)

    def __post_init__(self) -> None:
        try:
            "".encode(self.zip_encoding)
        except LookupError:
            unknown = say("there is no text encoding called {name!r}", name=self.zip_encoding)
            raise ValueError(unknown) from None

    def add(self, handed_in: Path) -> None:
        """Take a folder, a zip or a single notebook."""
        if handed_in.is_dir():
            self._add_folder(handed_in.resolve())
        elif _is_zip(handed_in.name) or zipfile.is_zipfile(handed_in):
            self._add_zip(handed_in, "", Allowance(), depth=1)
        else:
            self._add_file(ListedFile(handed_in.name, handed_in), Allowance(), depth=0)
        self.files.sort(key=lambda file: file.name)
        self.others.sort(key=lambda file: file.name)

    def _add_folder(self, top: Path) -> None:
        def note_unreadable(error: OSError) -> None:
            why = notice("the folder cannot be read: {reason}", reason=str(error.strerror))
            self.files.append(
                ListedFile(Path(error.filename).relative_to(top).as_posix(), None, why)
            )

        def is_wanted(path: Path) -> bool:
            in_environment = any(os.path.exists(path.parent / sign) for sign in SIGNS)
            return not (_is_litter(path.name, in_environment) or path in self.teachers_own)

        for folder, subfolders, names in os.walk(top, onerror=note_unreadable):
            subfolders[:] = [name for name in subfolders if is_wanted(Path(folder, name))]
            for path in filter(is_wanted, (Path(folder, name) for name in names)):
                file = ListedFile(_tidy(path.relative_to(top).as_posix()), path)
                # A repository can hold a link to a classmate's file, or to one of the teacher's.
                if path.is_symlink() and path.parent != top:
                    file.path, file.problem = None, notice("it is a link, so it was not read")
                    (self.files if _is_ipynb(file.name) else self.others).append(file)
                else:
                    self._add_file(file, Allowance(), depth=0)

    def _add_file(self, file: ListedFile, allowance: Allowance, depth: int) -> None:
        if file.path is not None and _is_zip(file.name):
            try:
                self._add_zip(file.path, f"{file.name}/", allowance, depth + 1)
            except ZipRefused as refusal:
                self.files.append(ListedFile(file.name, None, refusal.args[0]))
        elif file.path is None or _is_ipynb(file.name) or looks_like_notebook(file.path):
            self.files.append(file)
        else:
            self.others.append(file)

    def _add_zip(self, path: Path, prefix: str, allowance: Allowance, depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            raise ZipRefused(notice("zips are nested more than {depth} deep", depth=MAX_ZIP_DEPTH))
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
            damaged = phrase("the zip cannot be read: {reason}")
            raise ZipRefused(notice(damaged, reason=str(error))) from error
        with archive:
            wanted = _without_litter({each: self._file_for(each) for each in archive.infolist()})
            allowance.spend(wanted)
            if prefix and not wanted:
                raise ZipRefused(notice("the zip is empty"))
            for member, file in wanted.items():
                file.name = prefix + file.name
                self._unpack(archive, member, file)
                self._add_file(file, allowance, depth)

    def _file_for(self, member: zipfile.ZipInfo) -> ListedFile:
        """A member under its true name. Many zips hold UTF-8 without saying so."""
        file = ListedFile(_tidy(member.orig_filename), None)
        if not member.flag_bits & UTF8_NAME_FLAG:
            stored = member.orig_filename.encode("cp437")  # as zipfile assumed
            name = _unicode_path(member, stored) or stored
            for encoding in ("utf-8", self.zip_encoding):
                with suppress(UnicodeDecodeError):
                    return ListedFile(_tidy(name.decode(encoding)), None)
            garbled = phrase("the file's name is not {encoding}: try --zip-encoding")
            file.problem = notice(garbled, encoding=self.zip_encoding)
        return file

    def _unpack(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: ListedFile) -> None:
        path = self.scratch / uuid4().hex  # the zip has no say in where anything is written
        try:
            with archive.open(member) as packed, path.open("xb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            file.path = path
        except Exception as error:  # each compression method fails with classes of its own
            reason = notice("it needs a password") if member.flag_bits & 1 else str(error)
            file.problem = notice("cannot be unpacked: {reason}", reason=reason)


def _unicode_path(member: zipfile.ZipInfo, stored: bytes) -> bytes | None:
    """The name in Info-ZIP's Unicode Path field, unless the member has since been renamed."""
    extra, stamp = member.extra, struct.pack("<BI", 1, zlib.crc32(stored))
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        content, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == UNICODE_PATH_FIELD and content.startswith(stamp):
            return content.removeprefix(stamp)
    return None


def _without_litter(files: dict[zipfile.ZipInfo, ListedFile]) -> dict[zipfile.ZipInfo, ListedFile]:
    # The usual names go first: they take most of an environment's thousands of files with them.
    files = {m: file for m, file in files.items() if LITTER.isdisjoint(file.name.split("/"))}
    entries = {file: (file.place, *file.place.parents) for file in files.values()}
    environments = {at.parent for each in entries.values() for at in each if at.name in SIGNS}
    return {
        member: file
        for member, file in files.items()
        if file.place.name
        and not file.name.endswith("/")
        and not any(_is_litter(at.name, at.parent in environments) for at in entries[file])
    }


def _tidy(name: str) -> str:
    """macOS stores an accent apart from its letter, and Windows may use backslashes."""
    name = unicodedata.normalize("NFC", name.replace("\\", "/").removeprefix("./").lstrip("/"))
    return "/".join(name.split("/", MAX_FOLDER_DEPTH)[:-1] + name.split("/")[-1:])


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_ipynb(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _is_litter(name: str, in_environment: bool) -> bool:
    """Whether a program left this behind: a checkpoint, macOS's notes, an environment."""
    is_installed = in_environment and name.lower() in IN_AN_ENVIRONMENT
    return is_installed or name in LITTER or name.startswith("._")
