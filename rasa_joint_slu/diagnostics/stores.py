"""Reads conversations from the tracker store of an endpoints file, and never writes there."""

import inspect
from pathlib import Path
from typing import Any

import sqlalchemy
from rasa.core.tracker_store import (
    RedisTrackerStore,
    SQLTrackerStore,
    TrackerStore,
    create_engine_kwargs,
)
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event
from rasa.utils.endpoints import EndpointConfig, read_endpoint_config

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading


class _ExistingSQLStore(SQLTrackerStore):
    """Rasa's own creates a missing database and table, and retries a failed login for ever."""

    def __init__(self, domain: Domain, endpoint: EndpointConfig) -> None:
        names = inspect.signature(self.get_db_url).parameters.keys() - {"login_db"}
        given = {name: value for name, value in endpoint.kwargs.items() if name in names}
        url = sqlalchemy.engine.make_url(self.get_db_url(**given | {"host": endpoint.url}))
        if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
            raise JointSluError(
                f"The tracker store's database {url.database} does not exist. Run this in the "
                "folder that the bot runs in, or correct `db:` in the endpoints file."
            )
        self.engine = sqlalchemy.create_engine(url, **create_engine_kwargs(url))
        self.sessionmaker = sqlalchemy.orm.sessionmaker(bind=self.engine)
        TrackerStore.__init__(self, domain)


class Conversations:
    """One conversation is in memory at a time."""

    def __init__(self, endpoints: Path, domain: Domain) -> None:
        self._name = f"the tracker store of {endpoints}"
        with reading(endpoints):
            endpoint = read_endpoint_config(str(endpoints), "tracker_store")
        kind = str(endpoint and endpoint.type).lower()
        if kind in ("none", "in_memory"):
            raise JointSluError(
                f"{endpoints} names no tracker store that keeps conversations. Add a "
                "`tracker_store:` of the type sql or redis, and run the bot with it."
            )
        with reading(self._name):
            create = _ExistingSQLStore if kind == "sql" else _created_by_rasa
            self._store = create(domain, endpoint)

    async def senders(self) -> list[str]:
        with reading(self._name):
            keys = sorted(await self._store.keys())
        # Redis lists its keys with the prefix that it adds again to retrieve one.
        prefix = self._store.key_prefix if isinstance(self._store, RedisTrackerStore) else ""
        return [key.removeprefix(prefix) for key in keys]

    async def events(self, sender: str) -> list[Event]:
        """Of all sessions. None are left of a conversation that has expired meanwhile."""
        with reading(f"the conversation {sender} in {self._name}"):
            tracker = await self._store.retrieve_full_tracker(sender)
        return list(tracker.events) if tracker else []


def _created_by_rasa(domain: Domain, endpoint: EndpointConfig) -> Any:
    return TrackerStore.create(endpoint, domain)
