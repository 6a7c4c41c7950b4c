"""Live pictures of tensors."""

from tensorlab_widgets.cards import check as check
from tensorlab_widgets.cards import hint as hint
from tensorlab_widgets.cards import progress as progress
from tensorlab_widgets.cards import solution as solution
from tensorlab_widgets.pictures.explain import explain as explain
from tensorlab_widgets.pictures.reshaper import reshaper as reshaper
from tensorlab_widgets.pictures.show import show as show
from tensorlab_widgets.pictures.slicer import slicer as slicer
from tensorlab_widgets.pictures.walk import walk as walk
from tensorlab_widgets.preferences import settings as settings
