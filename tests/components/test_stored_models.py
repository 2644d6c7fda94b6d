"""A model that cannot be read stops the load, with its cause."""

import shutil
import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from rasa.shared.exceptions import RasaException

from rasa_joint_slu.models import storage
from tests.components.project import Served, stored

Damage = Callable[[Path], object]


def edit(name: str, change: Callable[[bytes], bytes]) -> Damage:
    return lambda folder: (folder / name).write_bytes(change((folder / name).read_bytes()))


DAMAGES: dict[str, Damage] = {
    "cut weights": edit("weights.safetensors", lambda data: data[:100]),
    "flipped bit": edit("weights.safetensors", lambda data: data[:-1] + bytes([data[-1] ^ 1])),
    "cut json": edit("model.json", lambda data: data[:100]),
    "other json": edit("model.json", lambda _: b"[]"),
    "edited label": edit("model.json", lambda data: data.replace(b"weather", b"whether")),
    "no weights": lambda folder: (folder / "weights.safetensors").unlink(),
    "no folder": shutil.rmtree,
}


def repacked(model: Path, folder: Path, component: str, damage: Damage) -> Path:
    with tarfile.open(model) as archive:
        archive.extractall(folder / "model", filter="data")
    damage(next((folder / "model/components").glob(f"*{component}*")))
    return Path(shutil.make_archive(str(folder / "repacked"), "gztar", folder / "model"))


def test_a_model_is_json_and_safetensors(model: Path) -> None:
    assert {Path(name).name for name in stored(model)} == {"model.json", "weights.safetensors"}


def test_arrays_come_back_whatever_their_layout_in_memory(tmp_path: Path) -> None:
    grid = np.arange(12, dtype=np.float16).reshape(3, 4)
    arrays = {"transposed": grid.T, "strided": grid[:, ::2], "empty": grid[:0]}
    storage.save(tmp_path, {"label": "é"}, arrays)
    state, loaded = storage.load(tmp_path)
    assert state == {"label": "é"}
    np.testing.assert_equal(loaded, arrays)


@pytest.mark.parametrize(
    ("component", "damage"),
    [*(("JointTagger", name) for name in DAMAGES), ("ContextualDomainClassifier", "flipped bit")],
)
def test_a_damaged_model_is_refused(
    model: Path, tmp_path: Path, component: str, damage: str
) -> None:
    with pytest.raises(RasaException, match=r"model is damaged .*`rasa train --force`"):
        Served(repacked(model, tmp_path, component, DAMAGES[damage]))


def test_a_model_of_a_newer_format_asks_for_an_upgrade(model: Path, tmp_path: Path) -> None:
    newer = edit("model.json", lambda _: b'{"format": 99}')
    with pytest.raises(RasaException, match=r"format 99.* Upgrade rasa-joint-slu"):
        Served(repacked(model, tmp_path, "JointTagger", newer))
