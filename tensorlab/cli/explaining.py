"""The command that explains a learner's program."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option, echo

from tensorlab.cli.errors import INTERRUPTED, errors_in_one_line
from tensorlab.inspection.observing.scripts import trace_script
from tensorlab.language import say

commands = typer.Typer()


@commands.command(context_settings={"ignore_unknown_options": True})
def explain(
    program: Annotated[
        Path, Argument(help="A Python script that uses PyTorch, tensorlab or numpy.")
    ],
    arguments: Annotated[
        list[str] | None,
        Argument(
            help="They go on to the script. Put -- first if it has --html or --help of its own."
        ),
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also save the pictures, as a page.")
    ] = None,
) -> None:
    """Run a script as python would, and say what is wrong with its tensors, and where."""
    with errors_in_one_line():
        page = html and html.expanduser().absolute()  # the script may change folder
        if page and (page.suffix not in (".html", ".htm") or not page.parent.is_dir()):
            raise ValueError(
                say(
                    "--html needs a name that ends in .html, in a folder that exists, and not "
                    "{path}",
                    path=html,
                )
            )
        try:
            trace = trace_script(program, arguments or [], steps=bool(page))
        except SyntaxError as error:  # about the file's encoding
            raise ValueError(
                say("{path} is not Python source: {why}", path=program, why=error.msg)
            ) from error
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__  # the script may have redirected them
    echo(nl=False)
    echo(
        trace.traceback or (f"{trace.status}\n" if isinstance(trace.status, str) else ""),
        err=True,
        nl=False,
    )
    echo(f"\n{trace.report()}" if trace.findings else trace.report())
    if page:
        from tensorlab_widgets.pictures.explain.picture import Explanation

        with errors_in_one_line():
            Explanation(trace, whole=True).save_html(page)
    if trace.was_interrupted:
        raise typer.Exit(INTERRUPTED)
    status = trace.status if isinstance(trace.status, int) else int(trace.status is not None)
    raise typer.Exit(status or int(bool(trace.findings or trace.error)))
