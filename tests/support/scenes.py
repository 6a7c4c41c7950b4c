"""What must be true of every scene."""

import itertools

from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.marks import Arc, Cell, Label

SLACK = 0.6  # pixels


def assert_tidy(scene):
    """No mark leaves the frame, and no label or cell lies on another."""
    boxes = []
    for mark in scene.marks():
        left, top, right, bottom = _bounds(mark)
        assert min(left, top) >= -SLACK, f"starts outside the frame: {mark}"
        assert right <= scene.width + SLACK, f"passes the right edge: {mark}"
        assert bottom <= scene.height + SLACK, f"passes the bottom edge: {mark}"
        if isinstance(mark, Cell | Label):
            boxes.append((top, bottom, left, right, mark))
    boxes.sort(key=lambda box: box[0])
    for place, (_, bottom, left, right, mark) in enumerate(boxes):
        for top, _, other_left, other_right, other in itertools.islice(boxes, place + 1, None):
            if top >= bottom - SLACK:
                break
            apart = min(right, other_right) - max(left, other_left) <= SLACK
            assert apart, f"{mark} lies on {other}"


def assert_truthful(scene, tensors):
    """Each cell drawn for one of these named tensors has that element's value.

    Cells that claim the same slot must agree, so the storage strips are checked too.
    """
    texts = {}
    for cell in scene.cells():
        if cell.owner in tensors:
            assert cell.text == value_text(tensors[cell.owner][cell.at].item()), cell
        if cell.key:
            assert texts.setdefault(cell.key, cell.text) == cell.text, cell
    drawn = {cell.owner for cell in scene.cells()}
    missing = [name for name, x in tensors.items() if 0 not in x.shape and name not in drawn]
    assert not missing, f"no cell is drawn for {missing}"


def words(scene):
    """All the text of a scene but its cells, joined by single spaces."""
    return " ".join(" ".join(label.text for label in scene.labels()).split())


def _bounds(mark):
    if not isinstance(mark, Arc):
        return mark.x, mark.y, mark.x + mark.width, mark.y + mark.height
    xs, ys = zip(*mark.samples(8), strict=True)
    return min(xs), min(ys), max(xs), max(ys)
