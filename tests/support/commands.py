"""Run the `tensorlab` command in this process."""

from typer.testing import CliRunner

from tensorlab.cli import app


def tensorlab(*arguments, status=0):
    """The result of a command, which must end with this status."""
    result = CliRunner().invoke(app, [str(argument) for argument in arguments])
    assert result.exit_code == status, result.output
    return result
