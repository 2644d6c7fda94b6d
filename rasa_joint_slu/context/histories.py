"""Chooses the history that a training example is shown with.

Most bots have a few stories, without text. A network that sees each intent only where those
stories put it learns to ignore the user's words. So an example gets a history that tells its
intent only as often as its words need the help, and otherwise any history at all.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from rasa_joint_slu.context.domains import domain_names
from rasa_joint_slu.context.forms import answers
from rasa_joint_slu.context.script import Question
from rasa_joint_slu.context.stories import Situation, Walk
from rasa_joint_slu.frames import Example, IntentDomains
from rasa_joint_slu.settings import HistoryMix


class Histories:
    def __init__(
        self,
        stories: Walk,
        questions: Sequence[Question],
        domains: IntentDomains,
        answering: Sequence[str],
        mix: HistoryMix,
        seed: int,
    ) -> None:
        self._questions, self._domains, self._answering = questions, domains, answering
        self._form_domains, self.mix, self._random = stories.form_domains, mix, Random(seed)
        self._situations = [turn.situation for turn in stories.turns]
        self._actions = sorted({now.action for now in self._situations if now.action})
        self._intents = list(domains)
        self._domain_names = domain_names(domains)
        self._members: dict[str | None, list[str]] = defaultdict(list)
        for intent, domain in domains.items():
            self._members[domain].append(intent)
        self._slots: dict[str | None, list[str]] = defaultdict(list)
        for question in questions:
            self._slots[question.form].append(question.slot)
        # The situations before an intent: all, by the text said, and by the entities in it.
        self._before: dict[object, list[Situation]] = defaultdict(list)
        for now, said in stories.turns:
            stays = now.domain == (domains.get(said.intent or "") or now.domain)
            self._before[said.intent].append(now)
            self._before[said.intent, said.text].append(now)
            if stays:
                self._before[said.intent, stays].append(now)
                self._before[said.intent, said.entity_types].append(now)

    def names(self) -> dict[str, list[str]]:
        """Everything that a history can mention. Empty where there is no context to learn."""
        if not (self._situations or self._questions or self._domain_names):
            return {}
        return {
            "intent": self._intents,
            "domain": self._domain_names,
            "action": sorted({*self._actions, *(question.form for question in self._questions)}),
            "slot": sorted({question.slot for question in self._questions}),
        }

    def draw(self, example: Example, doubt: float) -> Situation:
        """One history for an example. `doubt`, from 0 to 1, is how little its words tell."""
        chance, mix = self._random.random, self.mix
        if chance() < mix.blank:
            return Situation()
        now = self._fitting(example, doubt) or self.any()
        if now.action and now.action == now.form and not now.slot and self._slots[now.form]:
            now = now._replace(slot=self._random.choice(self._slots[now.form]))
        if now.slot and example.intent is None and example.text.count(" ") < 3:
            return Situation()  # A few new words are what the answer to a question looks like.
        if now.action and not now.slot and chance() < mix.unknown_action:
            return now._replace(action=None)
        return now

    def questions_for(self, example: Example) -> list[Question]:
        return [one for one in self._questions if answers(one, example, self._answering)]

    def asking_for(self, example: Example) -> Situation:
        """A form's question that the example answers."""
        return self._asking(self._random.choice(self.questions_for(example)))

    def any(self) -> Situation:
        """A history that has nothing to do with the example."""
        chance, choose = self._random.random, self._random.choice
        if self._questions and chance() < self.mix.interruption:
            return self._asking(choose(self._questions))
        if self._situations and chance() < self._trust(self._situations) / 2:
            return choose(self._situations)
        return self._within(self._domains[choose(self._intents)])

    def _fitting(self, example: Example, doubt: float) -> Situation | None:
        chance, choose, mix = self._random.random, self._random.choice, self.mix
        intent = example.intent
        if intent is None:
            return None
        turns = self._before.get(intent, ())
        from_story = chance() < self._trust(turns)
        if from_story and (own := self._before.get((intent, example.text))):
            return choose(own)
        if chance() < doubt:
            types = frozenset(entity.type for entity in example.entities)
            turns = self._before.get((intent, types)) or self._before.get((intent, True), ())
        elif chance() >= mix.telling:
            return None
        if from_story and turns:
            return choose(turns)
        return self._within(self._domains[intent]) if self._domains[intent] else None

    def _trust(self, turns: Sequence[Situation]) -> float:
        return len(turns) / (len(turns) + self.mix.story_prior)

    def _within(self, domain: str | None) -> Situation:
        """A made-up turn of a conversation about the domain."""
        chance, choose = self._random.random, self._random.choice
        shared = self._members[None] and chance() < 0.25
        intent = choose(self._members[None if shared else domain])
        if not domain and self._domain_names and chance() < 0.75:
            domain = choose(self._domain_names)
        return Situation(intent, domain, choose(self._actions) if self._actions else None)

    def _asking(self, question: Question) -> Situation:
        form = question.form
        domain = self._form_domains.get(form) or self._domains[self._random.choice(self._intents)]
        return self._within(domain)._replace(action=form, slot=question.slot, form=form)
