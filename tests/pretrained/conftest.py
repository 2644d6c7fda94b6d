import socket

import pytest
from huggingface_hub import constants

from tests.pretrained import tiny


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(cache / "assets"))
    return cache


@pytest.fixture
def folder(tmp_path, empty_cache):
    """A tiny encoder in a folder of the test's own."""
    return tiny.write(tmp_path / "encoder")


@pytest.fixture
def lookups(monkeypatch):
    """Cuts the network, and lists the tries to reach it."""
    tries = []

    def unreachable(*address, **_):
        tries.append(address)
        raise socket.gaierror("There is no network.")

    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    monkeypatch.setattr(socket.socket, "connect", unreachable)
    return tries
