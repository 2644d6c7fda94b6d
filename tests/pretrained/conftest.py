import shutil
import socket
from pathlib import Path

import pytest

from rasa_joint_slu.pretrained.files import EncoderFiles, find


@pytest.fixture(scope="session")
def minilm() -> EncoderFiles:
    """The default encoder, which the first run downloads."""
    return find("Xenova/all-MiniLM-L6-v2")


@pytest.fixture
def folder(minilm: EncoderFiles, tmp_path: Path) -> Path:
    """The encoder in a folder of the test's own."""
    folder = tmp_path / "encoder"
    (folder / "onnx").mkdir(parents=True)
    (folder / "onnx/model.onnx").symlink_to(minilm.network)
    shutil.copyfile(minilm.tokenizer, folder / "tokenizer.json")
    return folder


@pytest.fixture
def lookups(minilm: EncoderFiles, monkeypatch: pytest.MonkeyPatch) -> list[object]:
    """Cuts the network once the encoder is cached, and lists the tries to reach it."""
    tries: list[object] = []

    def unreachable(*address: object, **_: object) -> None:
        tries.append(address)
        raise socket.gaierror("There is no network.")

    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    monkeypatch.setattr(socket.socket, "connect", unreachable)
    return tries
