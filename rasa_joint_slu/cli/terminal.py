"""What a command shows while it works: its progress, and none of Rasa's or TensorFlow's noise.

Import this inside a command's `run`, so that `--help` does not wait for it.
"""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import structlog
from rich.console import Console
from rich.progress import Progress


def console(stderr: bool = False) -> Console:
    """Names and messages come from the user's files, so none of them is markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def working(debug: bool) -> Iterator[Progress]:
    """Enter before importing Rasa. The progress bars show only on a terminal."""
    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    # As `rasa` does, so that a model finds the custom components of the project it belongs to.
    if (project := str(Path.cwd())) not in sys.path:
        sys.path.append(project)
    stderr = console(stderr=True)
    with (
        nullcontext() if debug else _quiet(),
        Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as progress,
    ):
        yield progress


@contextmanager
def _quiet() -> Iterator[None]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    disabled, structlog_settings = logging.root.manager.disable, structlog.get_config()
    logging.disable()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    try:
        with warnings.catch_warnings():
            # A filter would not hold: libraries put their own in front as they are imported.
            warnings.showwarning = lambda *_, **__: None
            yield
    finally:
        logging.disable(disabled)
        structlog.configure(**structlog_settings)
