"""Plain facts about tensors of any library: who shares what, and what each step of some code did."""

from tensorlab.inspection.sharing import relation

__all__ = ["relation"]
