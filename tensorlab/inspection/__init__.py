"""Plain facts about tensors of any library: who shares what, and what each step of a line did."""

from tensorlab.inspection.sharing import relation
from tensorlab.inspection.tracing import trace

__all__ = ["relation", "trace"]
