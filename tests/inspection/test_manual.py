"""The code in docs/explain.md prints, under real PyTorch, just what the page says it does."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "explain.md"
EXAMPLE = re.compile(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)


def test_each_example_prints_what_the_page_shows(pytorch, capsys):
    examples, script = EXAMPLE.findall(PAGE.read_text(encoding="utf-8")), {}
    assert len(examples) > 5
    for code, shown in examples:
        exec(code, script)
        assert capsys.readouterr().out == shown
