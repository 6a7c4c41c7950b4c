"""What several lessons' exercises share. It names no library, so that any will do."""

from tensorlab.course.authoring import literal


def floats(*shape, seed=0):
    return literal(*shape, floats=True, seed=seed)


def works(action, *arguments):
    try:
        action(*arguments)
    except RuntimeError:
        return False
    return True
