"""How a command fails."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer
from typer import echo

INTERRUPTED = 130  # as a shell reports Ctrl+C


@contextmanager
def errors_in_one_line() -> Iterator[None]:
    """A bad file or folder is the user's to mend, and a traceback would not help them."""
    try:
        yield
    except (OSError, ValueError) as error:
        echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from error
