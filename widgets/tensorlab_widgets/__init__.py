"""Live pictures of tensors."""

from tensorlab_widgets.cards import check, hint, progress, solution, start_afresh
from tensorlab_widgets.images import read_image
from tensorlab_widgets.pictures.broadcaster import broadcaster
from tensorlab_widgets.pictures.charts.histogram import histogram
from tensorlab_widgets.pictures.charts.imshow import imshow
from tensorlab_widgets.pictures.charts.plot import plot
from tensorlab_widgets.pictures.explain.picture import explain
from tensorlab_widgets.pictures.graph import graph
from tensorlab_widgets.pictures.operation.picture import operation
from tensorlab_widgets.pictures.pixels.picture import pixels
from tensorlab_widgets.pictures.plotter import plotter
from tensorlab_widgets.pictures.practice import practice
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
    "histogram",
    "imshow",
    "operation",
    "pixels",
    "plot",
    "plotter",
    "practice",
    "progress",
    "read_image",
    "reshaper",
    "settings",
    "show",
    "slicer",
    "solution",
    "start_afresh",
    "strider",
    "walk",
]
