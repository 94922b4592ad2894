import re
from pathlib import Path

import welter

MANUAL = Path(__file__).parents[3] / "docs/python.md"


def test_the_examples_run_one_after_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    names = {}
    for example in examples:
        exec(compile(example, MANUAL, "exec"), names)
    assert len(examples) > 4 and {"drop.abc", "drop.wlt", "look.png"} <= {path.name for path in tmp_path.iterdir()}


def test_every_public_name_is_in_the_manual():
    assert [name for name in welter.__all__ if not re.search(rf"\b{name}\b", MANUAL.read_text())] == []
