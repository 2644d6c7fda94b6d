"""Turn a test story into the turns of a live conversation.

Stories leave out much of what a form does, so the story is acted out on a tracker with its true
labels, and each form asks for the first slot that is still empty there.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rasa.core.actions.action import ActionExtractSlots
from rasa.core.channels import CollectingOutputChannel
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core import constants
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActiveLoop,
    BotUttered,
    Event,
    Restarted,
    SessionStarted,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.evaluation.labels import labelled_turn
from rasa_joint_slu.evaluation.turns import DomainLabels, Turn

LISTEN = constants.ACTION_LISTEN_NAME
# What Rasa's own actions do to a conversation, which stories do not spell out.
EFFECTS: dict[str, tuple[Event, ...]] = {
    constants.ACTION_RESTART_NAME: (Restarted(),),
    constants.ACTION_SESSION_START_NAME: (SessionStarted(),),
    constants.ACTION_DEACTIVATE_LOOP_NAME: (ActiveLoop(None), SlotSet(REQUESTED_SLOT, None)),
    constants.ACTION_DEFAULT_FALLBACK_NAME: (UserUtteranceReverted(),),
    constants.ACTION_BACK_NAME: (UserUtteranceReverted(), UserUtteranceReverted()),
}


class Rehearsal:
    """One story, acted out."""

    def __init__(self, domain: Domain, labels: DomainLabels, known: Collection[str]) -> None:
        self._domain = domain
        self._labels = labels
        self._known = known
        # A model from `rasa train nlu` declares no slots; such a tracker accepts any.
        self._tracker = DialogueStateTracker("story", None if domain.is_empty() else domain.slots)
        self._since_user: list[Event] = []
        self._forms = set(domain.form_names)
        self._form_domain: str | None = None

    async def turns(self, story: Sequence[Event]) -> tuple[Turn, ...]:
        self._forms |= {e.name for e in story if isinstance(e, ActiveLoop) and e.name}
        steps = list(_steps(story))
        turns: list[Turn] = []
        for (head, stated), (following, _) in zip(steps, [*steps[1:], (None, [])], strict=True):
            waits = not isinstance(following, ActionExecuted)
            if isinstance(head, UserUttered):
                turns.append(await self._user_speaks(head, number=len(turns) + 1))
            elif head is not None and head.action_name in self._forms:
                await self._form_runs(head.action_name, stated, waits)
                continue
            elif head is not None:
                self._record(head, *EFFECTS.get(head.action_name, ()))
            await self._apply(stated, waits, unanswered=isinstance(head, UserUttered))
        return tuple(turns)

    async def _apply(self, stated: Sequence[Event], waits: bool, unanswered: bool) -> None:
        """Record what the story states, running the form where it implies that one ran."""
        loops = [event.name for event in stated if isinstance(event, ActiveLoop)]
        active = self._tracker.active_loop_name
        if loops and loops[-1] and loops[-1] != active:
            await self._form_runs(loops[-1], stated, waits)
        elif active and unanswered and (waits or loops):
            await self._form_runs(active, stated, waits)
        else:
            self._record(*stated)
            if active and not self._tracker.active_loop_name:
                self._record(SlotSet(REQUESTED_SLOT, None))

    async def _user_speaks(self, message: UserUttered, number: int) -> Turn:
        tracker, form = self._tracker, self._tracker.active_loop_name
        text, label = message.text, message.full_retrieval_intent_name or message.intent_name
        if text and text.startswith("/"):
            label = label or text[1:].partition("{")[0]
            text = None
        turn = labelled_turn(text or None, label, message.entities, self._known)
        intent = turn.intent
        form_domain = self._form_domain if form else None
        previous = self._last_domain()
        domain = self._labels.intents.get(intent or "") or form_domain or previous
        turn = replace(
            turn,
            domain=domain,
            previous_domain=previous,
            number=number,
            events=tuple(self._since_user),
            form=form,
            form_domain=form_domain,
            asked_slot=tracker.get_slot(REQUESTED_SLOT) if form else None,
        )
        self._since_user = []
        tracker.update(ActionExecuted(LISTEN))
        said = text or f"/{intent}"
        tracker.update(UserUttered(said, {"name": intent}, message.entities, {"domain": domain}))
        await self._fill_slots()
        return turn

    def _last_domain(self) -> str | None:
        # Kept on the tracker, so that restarts and rewinds apply to it.
        domain: str | None = self._tracker.latest_message.parse_data.get("domain")
        return domain

    async def _fill_slots(self) -> None:
        tracker = self._tracker
        extraction = ActionExtractSlots(action_endpoint=None).run(
            CollectingOutputChannel(), TemplatedNaturalLanguageGenerator({}), tracker, self._domain
        )
        for event in await extraction:
            tracker.update(event)
        for entity in tracker.latest_message.entities:
            if self._is_custom(entity["entity"]):
                tracker.update(SlotSet(entity["entity"], entity.get("value")))

    def _is_custom(self, name: str | None) -> bool:
        """Whether an action server, which is not running here, would fill the slot."""
        slots = (slot for slot in self._domain.slots if slot.name == name)
        return any(mapping["type"] == "custom" for slot in slots for mapping in slot.mappings)

    async def _form_runs(self, form: str, stated: Sequence[Event], waits: bool) -> None:
        """`stated` is what the story says of this run; `waits`, whether the user speaks next."""
        tracker = self._tracker
        answered = tracker.latest_action_name == LISTEN
        self._record(ActionExecuted(form))
        if tracker.active_loop_name != form:
            self._record(ActiveLoop(form))
            self._form_domain = self._labels.forms.get(form) or self._last_domain()
            await self._fill_slots()
        elif answered and self._is_custom(asked := tracker.get_slot(REQUESTED_SLOT)):
            tracker.update(SlotSet(asked, tracker.latest_message.text))

        loops = [event.name for event in stated if isinstance(event, ActiveLoop)]
        requests = [event.value for event in stated if _is_request(event)]
        self._record(*(e for e in stated if not isinstance(e, ActiveLoop) and not _is_request(e)))
        required = self._domain.required_slots_for_form(form)
        empty = (slot for slot in required if tracker.get_slot(slot) is None)
        slot = requests[-1] if requests else next(empty, None)

        if requests and slot is None:
            stays_active = False
        elif loops:
            stays_active = loops[-1] == form
        else:
            stays_active = bool(requests) or (waits and (slot is not None or not required))
        if stays_active:
            self._record(SlotSet(REQUESTED_SLOT, slot), BotUttered(self._question(form, slot)))
        else:
            self._record(SlotSet(REQUESTED_SLOT, None), ActiveLoop(None))
        if loops and loops[-1] not in (form, None):
            await self._form_runs(loops[-1], [ActiveLoop(loops[-1])], waits)

    def _question(self, form: str, slot: str | None) -> str | None:
        names = (f"utter_ask_{form}_{slot}", f"utter_ask_{slot}")
        return next(filter(None, map(self._response, names)), None)

    def _response(self, name: str | None) -> str | None:
        variations = self._domain.responses.get(name) or [{}]
        text: str | None = variations[0].get("text")
        return text

    def _record(self, *events: Event) -> None:
        for event in events:
            self._tracker.update(event)
            self._since_user.append(event)
            if isinstance(event, ActionExecuted) and (
                said := event.action_text or self._response(event.action_name)
            ):
                self._record(BotUttered(said))


def _steps(story: Sequence[Event]) -> Iterator[tuple[Event | None, list[Event]]]:
    """Each user message or action, with the slot and loop events that the story puts after it."""
    head: Event | None = None
    stated: list[Event] = []
    for event in story:
        if not isinstance(event, (UserUttered, ActionExecuted)):
            stated.append(event)
        elif getattr(event, "action_name", None) != LISTEN:
            yield head, stated
            head, stated = event, []
    yield head, stated


def _is_request(event: Event) -> bool:
    return isinstance(event, SlotSet) and event.key == REQUESTED_SLOT
