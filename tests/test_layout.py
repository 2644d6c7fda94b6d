"""Data flows one way: the import rules of docs/architecture.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rasa_joint_slu

PACKAGE = Path(rasa_joint_slu.__file__).parent
WITHOUT_RASA = ["data", "features", "networks", "models", "training", "corpora"]
WITH_RASA = ["adapters", "components", "evaluation", "diagnostics", "cli"]
LAYERS = WITHOUT_RASA + WITH_RASA


def imports_by_part():
    found = {}
    for path in PACKAGE.rglob("*.py"):
        names = found.setdefault(path.relative_to(PACKAGE).parts[0], set())
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module)
    return found


@pytest.mark.parametrize(
    ("library", "allowed"),
    [
        ("rasa", set(WITH_RASA)),
        ("tensorflow", {"networks"}),
        ("onnxruntime", {"features"}),
        ("huggingface_hub", {"features"}),
        ("pickle", set()),
    ],
)
def test_a_library_is_imported_only_where_it_belongs(library, allowed):
    users = {
        part
        for part, names in imports_by_part().items()
        if any(name.split(".")[0] == library for name in names)
    }
    assert users <= allowed


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_none_above_it(layer):
    own = {
        name.split(".")[1]
        for name in imports_by_part().get(layer, ())
        if name.startswith("rasa_joint_slu.")
    }
    assert own.isdisjoint(LAYERS[LAYERS.index(layer) + 1 :])


def test_only_compat_uses_rasas_internals():
    internals = re.compile(
        r"rasa\.plugin|pluggy|filterwarnings|PLACEHOLDER_|\"\w+_validator\"|\"select_prediction\""
        r"|\"(?!joint_slu)\w+_provider\"|\b(?!self\b|cls\b|node\b)\w+\._(?!_|replace|asdict)"
    )
    paths = (path for part in WITH_RASA for path in (PACKAGE / part).rglob("*.py"))
    users = {path.name for path in paths if internals.search(path.read_text("utf-8"))}
    assert users == {"compat.py"}


def test_importing_the_package_loads_neither_rasa_nor_tensorflow():
    code = "import sys, rasa_joint_slu; print({'rasa', 'tensorflow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_unknown_name_lists_the_real_ones():
    with pytest.raises(AttributeError, match="JointTagger"):
        rasa_joint_slu.Tagger  # noqa: B018
