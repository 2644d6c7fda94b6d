"""Finding an encoder's files."""

from dataclasses import replace
from pathlib import Path

import pytest
from huggingface_hub import constants

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.pretrained.files import EncoderFiles, find


def test_a_folder_holds_the_same_weights_as_the_name(minilm: EncoderFiles, folder: Path) -> None:
    files = find(str(folder))
    assert (files.revision, files.checksum()) == (None, minilm.checksum())


def test_the_checksum_covers_the_network(minilm: EncoderFiles) -> None:
    assert replace(minilm, network=minilm.tokenizer).checksum() != minilm.checksum()


@pytest.mark.parametrize("name", ["onnx/model.onnx", "tokenizer.json"])
def test_an_incomplete_folder_is_told_what_it_lacks(folder: Path, name: str) -> None:
    (folder / name).unlink()
    with pytest.raises(JointSluError, match=f"has no {name}. Point `model` at"):
        find(str(folder))


@pytest.mark.parametrize("name", ["not a name", "./no/such/folder"])
def test_a_bad_name_is_an_error_that_names_the_fix(lookups: list[object], name: str) -> None:
    with pytest.raises(JointSluError, match=f"'{name}' is not a folder here.* Check the name"):
        find(name)
    assert lookups == []


@pytest.mark.usefixtures("lookups")
def test_a_failed_download_is_an_error_that_names_the_fix(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(JointSluError, match=r"could not be downloaded .* the network"):
        find("Xenova/all-MiniLM-L6-v2")
