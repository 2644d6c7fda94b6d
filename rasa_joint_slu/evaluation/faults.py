"""Turn what Rasa raises or warns of into single lines."""

import linecache
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rasa.shared.utils.validation import YamlValidationException

from rasa_joint_slu.errors import JointSluError

LONGEST_LINE = 300


@contextmanager
def reading(path: Path | str, notes: list[str] | None = None) -> Iterator[None]:
    """Name `path` in any failure, and add to `notes` what Rasa says that it skipped there."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        except JointSluError:
            raise
        # Rasa's readers and loaders let through whatever their libraries raise.
        except Exception as error:
            raise JointSluError(_describe(path, error)) from error
    if notes is not None:
        texts = dict.fromkeys(str(warning.message) for warning in caught)
        notes.extend(_one_line(text) for text in texts if "will be skipped" in text)


def _describe(path: Path | str, error: BaseException) -> str:
    # Where Rasa searched folders, it knows which of their files is at fault.
    path = getattr(error, "filename", None) or path
    cause: Any = getattr(error, "underlying_yaml_exception", error)
    if mark := getattr(cause, "problem_mark", None):
        # Quoted with escapes, the line shows a tab or a no-break space.
        text = linecache.getline(str(path), mark.line + 1).rstrip("\n")
        problem = f"{cause.problem}, in {text!r}" if text else cause.problem
        return f"{path}:{mark.line + 1}: not valid YAML: {_one_line(problem)}"
    if isinstance(error, UnicodeDecodeError):
        return f"{path} is not UTF-8 text. Save it as UTF-8."
    if isinstance(error, YamlValidationException) and error.validation_errors:
        line = re.search(r"in .+:(\d+):\n|in Line (\d+):\n", str(error))
        where = f"{path}:{line[1] or line[2]}" if line else path
        return f"{where}: not in Rasa's format: {_one_line(str(error.validation_errors[0]))}"
    while error.__cause__:
        error = error.__cause__
    return f"Cannot read {path}: {_one_line(str(error)) or type(error).__name__}"


def _one_line(text: str) -> str:
    line = " ".join(re.sub(r"\x1b\[\d+m|More info at \S+", "", text).split())
    return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…"
