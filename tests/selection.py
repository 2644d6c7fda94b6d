"""Which tests `make test-quick`, `make test-latest` and `make test-oldest` run."""

import inspect
import sys

import pytest

# What trains or loads a Rasa model.
FIXTURES = {"rasa", "project", "model"}
MODULES = {"rasa.model_training", "rasa.core.agent", "tests.components.project"}


class SkipAtRasa:
    """An import hook that skips whatever imports Rasa, however indirectly."""

    def find_spec(self, name, *_):
        if name == "rasa":
            pytest.skip("imports Rasa", allow_module_level=True)


def pytest_addoption(parser):
    parser.addoption("--without-rasa", action="store_true", help="skip whatever imports Rasa")
    parser.addoption("--beside-rasa", metavar="VERSION", help="try installing beside this release")


def pytest_configure(config):
    if config.getoption("--without-rasa"):
        sys.meta_path.insert(0, SkipAtRasa())


def pytest_itemcollected(item):
    if (
        item.path.parent.name == "end_to_end"
        or FIXTURES.intersection(item.fixturenames)
        or MODULES.intersection(map(_origin, vars(item.module).values()))
    ):
        item.add_marker("rasa_model")


def _origin(value):
    return value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
