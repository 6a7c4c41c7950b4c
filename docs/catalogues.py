"""Bring the catalogues, and the guides made from them, up to date with the English.

`python docs/catalogues.py` does so for every language, and lists what is left to translate.
`python docs/catalogues.py fr` starts a new one.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

import tensorlab
from tensorlab import language
from tensorlab.course.catalogue import course_lessons
from tensorlab.course.copies import course_notebooks, read_notebook
from tensorlab.course.translating import catalogue_name, translator, with_prose
from tensorlab_widgets.pictures.plotter import FUNCTIONS

ROOT = Path(__file__).parents[1]
GUIDES = ["README.md", "docs/learners.md", "docs/teachers.md"]
MESSAGES_TAKEN = {"say": 1, "phrase": 1, "notice": 1, "say_count": 2}
SOURCES = {  # A file's messages go to the first catalogue that names a folder of it.
    "practice": ["tensorlab/course/practice", "widgets/tensorlab_widgets/pictures/practice*"],
    "grading": ["tensorlab/course/grading"],
    "course": ["tensorlab/course", "tensorlab/cli", "widgets/tensorlab_widgets/cards"],
    "explain": ["tensorlab/inspection", "widgets/tensorlab_widgets/pictures/explain"],
    "pictures": ["widgets"],
    "library": ["tensorlab"],
    "site": ["docs/site"],
}
Text = str | tuple[str, str]  # the second is for one and for many


def english() -> dict[str, dict[Text, str]]:
    """For each catalogue, every text that it should hold, and where that text is from."""
    catalogues: dict[str, dict[Text, str]] = {}
    said: set[Text] = set()
    for name, text, origin in [*_messages(), *_exercises()]:
        if text and text not in said:  # `say` has one translation for each sentence
            said.add(text)
            catalogues.setdefault(f"messages/{name}", {})[text] = origin
    for path in course_notebooks():
        notebook = read_notebook(path)
        prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        name = catalogue_name(notebook.metadata.get("tensorlab", {}).get("lesson"))
        catalogues[f"lessons/{name}"] = _paragraphs(prose)
    for guide in GUIDES:
        catalogues[f"guides/{Path(guide).stem}"] = _paragraphs((ROOT / guide).read_text("utf-8"))
    return catalogues


def _messages() -> Iterator[tuple[str, Text, str]]:
    for name, patterns in SOURCES.items():
        for place in (place for pattern in patterns for place in sorted(ROOT.glob(pattern))):
            for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
                for text in literals(file.read_text("utf-8"), file.name):
                    yield name, text, file.relative_to(ROOT).as_posix()
            for template in sorted(place.rglob("*.jinja")):
                parsed = Environment().parse(template.read_text("utf-8"))
                for _, _, text in extract_from_ast(parsed, ["say"]):
                    yield name, text if isinstance(text, str) else text[0], template.name
    for function in FUNCTIONS:  # `plotter` says the first line of each one's docstring
        summary = getattr(tensorlab, function).__doc__.partition("\n")[0]
        yield "pictures", summary.removesuffix(" Gives a copy."), function


def literals(source: str, name: str) -> Iterator[Text]:
    """What a module says. Babel's own reader misses a call inside an f-string."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        function = ast.unparse(call.func).removeprefix("language.")
        texts = call.args[: MESSAGES_TAKEN.get(function, 0)]
        if any(isinstance(text, ast.JoinedStr | ast.BinOp) for text in texts):
            raise ValueError(f"{name}:{call.lineno}: a message must be one whole literal")
        if texts and all(isinstance(text, ast.Constant) for text in texts):
            yield texts[0].value if len(texts) == 1 else (texts[0].value, texts[1].value)
        elif len(texts) == 1 and isinstance(choice := texts[0], ast.IfExp):
            yield from (x.value for x in (choice.body, choice.orelse) if type(x) is ast.Constant)


def _exercises() -> Iterator[tuple[str, Text, str]]:
    for lesson in course_lessons():
        name = f"exercises-{lesson.number:02}"
        yield name, lesson.title, "title"
        for exercise in lesson.exercises:
            remarks = [each.message for each in (*exercise.known_mistakes, *exercise.rules)]
            for text in (*exercise.hints, exercise.why, *remarks):
                yield name, text, exercise.name


def _paragraphs(markdown: str) -> dict[Text, str]:
    found: dict[Text, str] = {}
    with_prose(markdown, lambda text: found.setdefault(text, ""))
    return found


def read(code: str, name: str) -> Catalog:
    file = Path(language.CATALOGUES, code, f"{name}.po")
    if not file.exists():
        return Catalog(code, header_comment="")
    with file.open("rb") as stream:
        return read_po(stream, abort_invalid=True)


def write(code: str, name: str, catalogue: Catalog) -> None:
    file = Path(language.CATALOGUES, code, f"{name}.po")
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        # Babel's own header has dates, which would change on every run, and made-up addresses.
        stream.write(
            f'msgid ""\nmsgstr ""\n"Language: {code}\\n"\n'
            f'"Content-Type: text/plain; charset=utf-8\\n"\n'
            f'"Plural-Forms: {catalogue.plural_forms}\\n"\n\n'.encode()
        )
        write_po(stream, catalogue, width=0, omit_header=True, ignore_obsolete=True)


def update(code: str, name: str, texts: dict[Text, str]) -> Catalog:
    """Where the English has changed a little, the old translation is kept and marked fuzzy."""
    template, catalogue = Catalog(), read(code, name)
    for text, origin in texts.items():
        template.add(text, auto_comments=[origin] if origin else [])
    catalogue.update(template)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes the % of "5% of" for a placeholder
    write(code, name, catalogue)
    return catalogue


def guides(code: str) -> dict[Path, str]:
    """The translated guides. Each stands beside its original, so that its links still work."""
    return {
        path.with_suffix(f".{code}.md"): with_prose(
            path.read_text("utf-8"), translator(code, f"guides/{path.stem}")
        )
        for path in (ROOT / guide for guide in GUIDES)
    }


def faults(catalogue: Catalog, texts: dict[Text, str]) -> Iterator[str]:
    """What keeps a catalogue from being a whole and true translation of `texts`."""
    held = {message.id: message for message in catalogue if message.id}
    yield from (f"stale: {text!r}" for text in held if text not in texts)
    for text in texts:
        if fault := fault_of(held[text]) if text in held else "missing":
            yield f"{fault}: {text!r}"


def fault_of(message: Message) -> str | None:
    original = message.id[-1] if message.pluralizable else message.id
    forms = message.string if message.pluralizable else [message.string]
    if not forms or not all(forms):
        return "missing"
    if message.fuzzy:
        return "stale"
    for form in forms:
        if _placeholders(form) != _placeholders(original):
            return "other placeholders"
        if lost := _code_spans(original) - _code_spans(form):
            return f"without the code {', '.join(sorted(lost))}"
        if _links(form) != _links(original):
            return "other links"
    return None


def _placeholders(text: str) -> set[tuple[str | None, ...]] | None:
    try:
        return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}
    except ValueError:  # a lone brace, which is only text where nothing is filled in
        return None


def _code_spans(text: str) -> set[str]:
    return {" ".join(span.split()) for span in re.findall(r"`[^`]+`", text)}


def _links(text: str) -> set[str]:
    """A link may lead to a guide's translation, whose headings are other ones."""
    targets = re.findall(r"\]\(([^)#\s]*)", re.sub(r"`[^`]+`", "", text))
    return {re.sub(r"\.\w+\.md$", ".md", target) for target in targets}


if __name__ == "__main__":
    wanted = english()
    for code in sys.argv[1:] or language.available()[1:]:
        for name, texts in wanted.items():
            if left := list(faults(update(code, name, texts), texts)):
                print(f"tensorlab/locale/{code}/{name}.po: {len(left)} to do. {left[0][:80]}")
        for path, text in guides(code).items():
            path.write_text(text, encoding="utf-8")
