"""`practice`: one generated prediction after another, each with the picture of why."""

from collections.abc import Iterable
from datetime import UTC, datetime
from random import Random
from typing import Unpack

from tensorlab.course.memory import journal
from tensorlab.course.practice.generating import TOPICS, new_question, topics_named
from tensorlab.course.practice.marking import Judgement, mark
from tensorlab.course.practice.question import ERROR, names_after
from tensorlab.language import say
from tensorlab_widgets.controls import Button, Choice, Control, InputError, TextBox
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.layout import Scene, column, flow, room, row, within
from tensorlab_widgets.scene.words import badge, code, label, sentence

FOR_YOU = "for you"


def practice(
    topics: str | Iterable[str] | None = None,
    *,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Picture:
    """Practise on the lessons that you have reached, or on the `topics` that you name.

    What you missed, and what you have not seen for a while, comes up most often.
    """
    return Practice(topics, Random(seed), **options)


class Practice(Picture):
    def __init__(
        self, topics: str | Iterable[str] | None, rng: Random, **options: Unpack[Options]
    ) -> None:
        super().__init__({}, **options)
        self._named = None if topics is None else topics_named(topics)
        self._rng, self._choice = rng, FOR_YOU
        self._seen: set[str] = set()
        self._marks: list[Judgement] = []
        self._ask()
        self.redraw()

    def controls(self) -> list[list[Control]]:
        button = Button("check", self._check, label=say("Check"))
        if self._mark is not None:
            button = Button("next", self._ask, label=say("Next question"))
        box = TextBox(
            "answer", self._type, self._typed, length=26, label=say("answer"), enter=button.name
        )
        titles = {name: say(topic.title) for name, topic in TOPICS.items()}
        titles = {FOR_YOU: say("Chosen for you"), **titles}
        menu = Choice(
            "topic", self._choose, self._choice, list(titles), label=say("topic"), labels=titles
        )
        give_up = Button("show me", self._give_up, label=say("Show me"))
        return [[box, button, *([give_up] if self._mark is None else []), menu]]

    def draw(self) -> Scene:
        topic = TOPICS[self.question.topic]
        heading = row(badge(say(topic.title)), label(self._score(), colour="muted"), align="centre")
        asked = column(*(code(line, size=14) for line in self.question.draft.lines), gap=3)
        if self._mark is None:
            return column(
                heading, asked, sentence(self._request().replace("`", ""), colour="ink"), gap=10
            )
        verdict, *remarks = self._verdict(self._mark)
        told = column(
            sentence(verdict, 400, colour="view" if self._mark.right else "error", size=15),
            *(sentence(remark.replace("`", ""), 400, colour="ink") for remark in remarks),
        )
        above = flow(column(heading, asked, gap=10), told)
        with within(room().width, max(room().height - above.height - 16, 200)):
            return column(above, self._why.draw(), gap=16)

    def describe(self) -> str:
        said = [self._request()] if self._mark is None else self._verdict(self._mark)
        return "\n".join([self.question.code, *said])

    def _request(self) -> str:
        asks = say(TOPICS[self.question.topic].asks)
        return say("What does the last line give? {form}", form=asks)

    def _verdict(self, given: Judgement) -> list[str]:
        answer = self.question.answer
        if given.right:
            return [say("✓ Right: {answer}", answer=answer), *self._reasons()]
        named = say("{message} ({name})", message=given.message, name=given.misconception)
        verdict = say("✗ The answer is {answer}", answer=answer)
        if answer == ERROR:
            verdict = say("✗ The last line raises an error")
        return [verdict, *([named] if given.misconception else []), *self._reasons()]

    def _reasons(self) -> list[str]:
        return [say(self.question.draft.why), *filter(None, [self._notice])]

    def _score(self) -> str:
        if not self._marks:
            return ""
        right = sum(each.right for each in self._marks)
        return say("{right} of {asked} right so far", right=right, asked=len(self._marks))

    def _ask(self, _: None = None) -> None:
        from tensorlab.course.practice import schedule  # FSRS waits until it is needed

        if self._choice == FOR_YOU:
            topics = self._named or schedule.topics_reached(journal.lessons_reached())
        else:
            topics = [TOPICS[self._choice]]
        topic = schedule.next_topic(topics, journal.practised(), datetime.now(UTC), self._rng)
        self.question = new_question(topic, self._rng, self._seen)
        self._typed = ""
        self._mark: Judgement | None = None

    def _choose(self, choice: str) -> None:
        self._choice = choice
        self._ask()

    def _type(self, text: str) -> None:
        self._typed = text

    def _check(self, _: None) -> None:
        given = mark(self.question, self._typed)
        if given is None:
            raise InputError(say(TOPICS[self.question.topic].asks).replace("`", ""))
        self._reveal(given)

    def _give_up(self, _: None) -> None:
        self._reveal(Judgement(False))

    def _reveal(self, given: Judgement) -> None:
        draft = self.question.draft
        shown = ["import tensorlab_widgets", f"why = tensorlab_widgets.{draft.picture}"]
        self._why: Picture = names_after([*draft.lines[:-1], *shown])["why"]
        self._mark = given
        self._marks.append(given)
        journal.record_practice(self.question.topic, given.right, given.misconception)
        self._notice = journal.notice()
