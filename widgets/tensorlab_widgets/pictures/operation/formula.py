"""One element of a result written out, first in names and then in values."""

from collections.abc import Mapping

from tensorlab.language import say
from tensorlab_widgets.pictures.operation.plan import Formula, Recipe, Region
from tensorlab_widgets.pictures.operation.workings import Focus, Workings
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.folding import Line, fold
from tensorlab_widgets.scene.layout import room
from tensorlab_widgets.scene.shown import ShownTensor

Operands = Mapping[str, ShownTensor]

LONGEST_LINE = 88  # characters
MOST_TERMS = 9
CHARACTER_WIDTH = 9.1  # pixels


def written_out(workings: Workings, focus: Focus | None) -> list[str]:
    """Lines whose equals signs are one above another."""
    if focus is None:
        return []
    number, index, recipe = focus
    result, formula = workings.results[number], workings.plan.formula
    operands = workings.call.operands
    name, value = result.element_name(index), value_text(result.values([index])[0])
    is_lone_term = formula and not formula.start and [s.size for s in recipe.sources] == [1]
    if formula is None or (is_lone_term and not (recipe.plus or recipe.divisor)):
        source, _ = _term(recipe.sources, 0, operands)
        line = f"{name} = {value}" if source == value else f"{name} = {source} = {value}"
        if recipe.chosen_by is None:
            return [line]
        chooser, choice = _term([recipe.chosen_by], 0, operands)
        return [say("{sum}, because {element} is {value}", sum=line, element=chooser, value=choice)]
    if len({source.size for source in recipe.sources}) > 1 or recipe.sources[0].size == 0:
        return [f"{name} = {value}"]
    places = (fold(recipe.sources[0].size, most) for most in range(MOST_TERMS, 1, -1))
    names, values = zip(*(_terms(recipe, formula, operands, p) for p in places), strict=True)
    in_names = [f"{name} = {terms}" for terms in names]
    in_values = [f"{' ' * len(name)} = {terms} = {value}" for terms in values]
    in_values.insert(1, f" {in_values[0].lstrip()}")  # Rather all the terms than the alignment.
    return [_longest_that_fits(in_names), _longest_that_fits(in_values)]


def _longest_that_fits(lines: list[str]) -> str:
    longest = min(LONGEST_LINE, room().width / CHARACTER_WIDTH)
    return next((line for line in lines if len(line) <= longest), lines[-1])


def _terms(recipe: Recipe, formula: Formula, operands: Operands, places: Line) -> list[str]:
    terms = [("…", "…") if at is None else _term(recipe.sources, at, operands) for at in places]
    terms += [_term([recipe.plus], 0, operands)] if recipe.plus else []
    start, between, end = formula
    if recipe.divisor:
        start, end = "(", f") / {recipe.divisor}"
    return [start + between.join(side) + end for side in zip(*terms, strict=True)]


def _term(sources: list[Region], place: int, operands: Operands) -> tuple[str, str]:
    """The elements at one place in each source, multiplied: by name, and by value."""
    factors = [(operands[source.operand], source.element(place)) for source in sources]
    names = (tensor.element_name(index) for tensor, index in factors)
    values = (value_text(tensor.values([index])[0]) for tensor, index in factors)
    return "×".join(names), "×".join(values)
