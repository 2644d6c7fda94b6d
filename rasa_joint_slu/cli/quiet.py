"""Keep the logs and warnings of Rasa and TensorFlow off the terminal."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import structlog


@contextmanager
def quiet() -> Iterator[None]:
    """Enter before importing Rasa: some of the noise comes from its imports."""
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
