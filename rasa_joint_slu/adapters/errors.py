"""Rasa shows an error's message only if it is a `RasaException`."""

from collections.abc import Iterator
from contextlib import contextmanager

from rasa.shared.exceptions import RasaException

from rasa_joint_slu.errors import JointSluError


@contextmanager
def shown_to_user() -> Iterator[None]:
    try:
        yield
    except JointSluError as error:
        raise RasaException(str(error)) from error
