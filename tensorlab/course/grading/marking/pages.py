"""What the report and the feedback pages share. Each needs no network and no other file."""

import base64
from functools import cache
from pathlib import Path

import jinja2

from tensorlab import language
from tensorlab.course.catalogue import lessons
from tensorlab.course.grading.marking.spreadsheets import as_text
from tensorlab.course.grading.results import in_one_line
from tensorlab.language import say


def render(name: str, **values: object) -> bytes:
    """A page in the current language."""
    template = _templates().get_template(f"{name}.html.jinja")
    page = template.render(language=language.current(), say=say, **values)
    return page.encode(errors="replace")


def lesson_title(number: int) -> str:
    titles = (f"{number:02} · {say(each.title)}" for each in lessons() if each.number == number)
    return next(titles, f"{number:02}")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    templates.filters.update(points=as_text, in_one_line=in_one_line, lesson_title=lesson_title)
    return templates
