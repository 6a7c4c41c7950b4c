"""Live pictures of tensors."""

from tensorlab_widgets.cards import check as check
from tensorlab_widgets.cards import hint as hint
from tensorlab_widgets.cards import progress as progress
from tensorlab_widgets.cards import solution as solution
from tensorlab_widgets.images import read_image as read_image
from tensorlab_widgets.pictures.broadcaster import broadcaster as broadcaster
from tensorlab_widgets.pictures.explain import explain as explain
from tensorlab_widgets.pictures.graph import graph as graph
from tensorlab_widgets.pictures.operation import operation as operation
from tensorlab_widgets.pictures.pixels import pixels as pixels
from tensorlab_widgets.pictures.plotter import plotter as plotter
from tensorlab_widgets.pictures.reshaper import reshaper as reshaper
from tensorlab_widgets.pictures.show import show as show
from tensorlab_widgets.pictures.slicer import slicer as slicer
from tensorlab_widgets.pictures.strider import strider as strider
from tensorlab_widgets.pictures.walk import walk as walk
from tensorlab_widgets.preferences import settings as settings
