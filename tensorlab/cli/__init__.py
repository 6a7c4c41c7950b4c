"""The `tensorlab` command. It reads arguments and prints; the other packages do the work."""

import typer

from tensorlab.cli import explaining, learning, teaching

app = typer.Typer(help="Learn what a tensor is.", no_args_is_help=True, add_completion=False)
app.add_typer(learning.commands)
app.add_typer(explaining.commands)
app.add_typer(teaching.commands)
