"""The course's results, as cards."""

from tensorlab_widgets.cards.feedback import check, hint, progress, solution
from tensorlab_widgets.cards.side_by_side import comparison

__all__ = ["check", "comparison", "hint", "progress", "solution"]
