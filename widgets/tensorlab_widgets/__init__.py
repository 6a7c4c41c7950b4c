"""Live pictures of tensors."""

from tensorlab_widgets.cards import check, hint, progress, solution
from tensorlab_widgets.images import read_image
from tensorlab_widgets.pictures.broadcaster import broadcaster
from tensorlab_widgets.pictures.explain import explain
from tensorlab_widgets.pictures.graph import graph
from tensorlab_widgets.pictures.operation import operation
from tensorlab_widgets.pictures.pixels import pixels
from tensorlab_widgets.pictures.plotter import plotter
from tensorlab_widgets.pictures.reshaper import reshaper
from tensorlab_widgets.pictures.show import show
from tensorlab_widgets.pictures.slicer import slicer
from tensorlab_widgets.pictures.strider import strider
from tensorlab_widgets.pictures.walk import walk
from tensorlab_widgets.preferences import settings

__all__ = [
    "broadcaster",
    "check",
    "explain",
    "graph",
    "hint",
    "operation",
    "pixels",
    "plotter",
    "progress",
    "read_image",
    "reshaper",
    "settings",
    "show",
    "slicer",
    "solution",
    "strider",
    "walk",
]
