"""Live pictures of tensors."""

from tensorlab_widgets.pictures.show import show as show
from tensorlab_widgets.preferences import settings as settings
