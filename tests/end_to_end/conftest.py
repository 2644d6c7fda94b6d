import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import yaml

DOCS = Path(__file__).resolve().parents[2] / "docs"


def _joined(first: Any, second: Any) -> Any:
    if isinstance(first, list):
        return first + second
    both = {key: _joined(first[key], second[key]) for key in first.keys() & second.keys()}
    return first | second | both


@pytest.fixture(scope="session")
def documented_files(tmp_path_factory: pytest.TempPathFactory) -> Callable[[str], Path]:
    """Write a docs page's YAML blocks to a folder, each to the file that its first line names."""

    def write(page: str) -> Path:
        files: dict[str, dict[str, Any]] = defaultdict(dict)
        for block in re.findall(r"```yaml\n(.*?)```", (DOCS / page).read_text(), re.DOTALL):
            name = block.splitlines()[0].removeprefix("# ")
            files[name] = _joined(files[name], yaml.safe_load(block))
        folder = tmp_path_factory.mktemp(Path(page).stem)
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(yaml.safe_dump(content, sort_keys=False))
        return folder

    return write


@pytest.fixture(scope="session")
def documented_code() -> Callable[[str, str], dict[str, Any]]:
    """Run the Python block of a docs page whose first line names a file, and return its globals."""

    def run(page: str, name: str) -> dict[str, Any]:
        block = rf"```python\n# {re.escape(name)}\n(.*?)```"
        [code] = re.findall(block, (DOCS / page).read_text(), re.DOTALL)
        defined: dict[str, Any] = {}
        exec(code, defined)
        return defined

    return run
