"""The dialogue of `review` with the person who labels."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.validation import Validator
from rasa.shared.core.constants import DEFAULT_INTENTS

from rasa_joint_slu.adapters.options import suggestion
from rasa_joint_slu.cli.printable import printable
from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.diagnostics.candidates import Candidate
from rasa_joint_slu.diagnostics.labelling import as_example, found_entities, suggestions
from rasa_joint_slu.diagnostics.reviewed import Reviewed, annotated, read_annotated, writable
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.archives import Model

OFFERED = 5
KEYS = "Enter or a number: accept   i: other intent   e: edit text and entities   s: skip   q: quit"


class Session:
    def __init__(self, model: Model, examples: Sequence[Example], reviewed: Reviewed) -> None:
        self._processor, self._reviewed = model.processor, reviewed
        domain = model.processor.domain
        answers = {name.removeprefix("utter_") for name in domain.responses if "/" in name}
        labels = {*domain.intents} - {*DEFAULT_INTENTS} | {*model.labels.intents, *answers}
        labels |= {one.label for one in examples if one.label}
        self._labels = labels - {one.partition("/")[0] for one in labels if "/" in one}
        self._types = {*domain.entities, *(e.type for one in examples for e in one.entities)}
        self._accepted = self._skipped = 0

    async def offer(self, candidates: Sequence[Candidate]) -> None:
        with suppress(EOFError):
            for number, candidate in enumerate(candidates, start=1):
                _show("", f"{number} of {len(candidates)}: {candidate.sender}: {candidate.reason}")
                _show(*(f"  {line}" for line in candidate.before))
                _show(f"> user: {candidate.text}", *(f"  {line}" for line in candidate.after))
                await self._ask(candidate)
        if not candidates:
            _show("The store has no turn to offer that is not in the data or was not asked before.")
        else:
            _show(f"Accepted: {self._accepted}. Skipped: {self._skipped}.")
        if self._accepted:
            _show(f"They are in {self._reviewed.path}. Run `rasa train` to learn from them.")

    async def _ask(self, candidate: Candidate) -> None:
        offered = suggestions(candidate, self._labels)[:OFFERED]
        choices = {str(number): label for number, label in enumerate(offered, start=1)}
        text, entities = writable(candidate.text), found_entities(candidate)
        label = None
        while not label:
            _show("", f"  {annotated(text, entities)}")
            _show("  " + "   ".join(f"{number}: {name}" for number, name in choices.items()))
            key = await _key([*choices, *"iesq"])
            if key == "q":
                raise EOFError
            if key == "s":
                self._reviewed.skip(candidate.digests)
                self._skipped += 1
                return
            if key == "e":
                text, entities = await self._edited(text, entities)
            else:
                label = choices.get(key) or await self._typed_label()
        example = await as_example(self._processor, candidate, label, text, entities)
        self._reviewed.accept(example, candidate.digests)
        self._accepted += 1
        _show(f"Saved as {label}.")

    async def _typed_label(self) -> str:
        """Empty, to go back."""
        known = Validator.from_callable(
            lambda typed: typed.strip() in {*self._labels, ""},
            "The bot has no such intent. Tab lists them, and an empty line goes back.",
        )
        session: PromptSession[str] = PromptSession(
            "Intent: ",
            completer=WordCompleter(sorted(self._labels), sentence=True, match_middle=True),
            validator=known,
            validate_while_typing=False,
        )
        return str(await session.prompt_async()).strip()

    async def _edited(self, text: str, entities: list[Entity]) -> tuple[str, list[Entity]]:
        session: PromptSession[str] = PromptSession("Example: ")
        written = annotated(text, entities)
        while written := (await session.prompt_async(default=written)).strip():
            try:
                edited, found = read_annotated(writable(written))
                for kind in sorted({one.type for one in found} - self._types)[:1]:
                    hint = suggestion(kind, self._types)
                    raise JointSluError(f"The bot has no entity type {kind}. {hint}")
                return edited, list(found)
            except JointSluError as error:
                _show(str(error))
        return text, entities


async def _key(keys: Collection[str]) -> str:
    """One of `keys`, without Enter. Enter itself stands for the first choice."""
    bindings = KeyBindings()

    @bindings.add(Keys.Any)
    @bindings.add(Keys.Enter)
    @bindings.add(Keys.BracketedPaste)
    def _(event: KeyPressEvent) -> None:
        key = "1" if event.data in ("\r", "\n") else event.data.lower()
        if key in keys:
            event.app.exit(result=key)

    session: PromptSession[str] = PromptSession(KEYS + " ", key_bindings=bindings)
    return str(await session.prompt_async())


def _show(*lines: str) -> None:
    for line in lines:
        print(printable(line), flush=True)
