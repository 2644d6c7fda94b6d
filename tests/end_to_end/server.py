"""A real `rasa run` on loopback."""

import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import requests

from benchmarks.runs import ENVIRONMENT, RASA

LOOPBACK = "127.0.0.1"
PATIENCE_S = 180


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


class Server:
    """Starts without waiting, so that several can load side by side. `with` kills it."""

    def __init__(
        self,
        model: Path,
        folder: Path,
        *arguments: str | Path,
        rasa: Sequence[str | Path] = RASA,
        environment: dict[str, str] = ENVIRONMENT,
    ) -> None:
        self.port = free_port()
        self.log = folder / f"server-{self.port}.log"
        address = ["--interface", LOOPBACK, "--port", str(self.port)]
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                [*rasa, "run", "--enable-api", "--model", model, *address, *arguments],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def ready(self) -> "Server":
        deadline = time.monotonic() + PATIENCE_S
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self._request("GET", "/status")
            except requests.ConnectionError:
                time.sleep(0.2)
            except requests.HTTPError:
                break
            else:
                return self
        raise RuntimeError(f"The server did not load its model:\n{self.log.read_text()}")

    def say(self, sender: str, text: str) -> list[str]:
        """Send a message through the REST channel, and return the bot's replies."""
        body = {"sender": sender, "message": text}
        replies = self._request("POST", "/webhooks/rest/webhook", body).json()
        return [reply["text"] for reply in replies]

    def parse(self, text: str) -> dict[str, Any]:
        return dict(self._request("POST", "/model/parse", {"text": text}).json())

    def events(self, sender: str) -> list[dict[str, Any]]:
        tracker = self._request("GET", f"/conversations/{sender}/tracker?include_events=ALL")
        return list(tracker.json()["events"])

    def parses(self, sender: str) -> list[dict[str, Any]]:
        """A conversation's stored parses, less what differs between two runs of it."""
        return [
            {key: value for key, value in event["parse_data"].items() if key != "message_id"}
            for event in self.events(sender)
            if event["event"] == "user"
        ]

    def swap_model(self, model: Path) -> None:
        self._request("PUT", "/model", {"model_file": str(model)})

    def _request(self, method: str, path: str, body: object = None) -> requests.Response:
        with requests.Session() as session:
            # A proxy named in the environment must not be handed loopback traffic.
            session.trust_env = False
            url = f"http://{LOOPBACK}:{self.port}{path}"
            response = session.request(method, url, json=body, timeout=PATIENCE_S)
        response.raise_for_status()
        return response
