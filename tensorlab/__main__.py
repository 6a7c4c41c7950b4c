"""`python -m tensorlab` is the `tensorlab` command."""

from tensorlab.cli import app

if __name__ == "__main__":
    app(prog_name="tensorlab")
