"""Chooses the history that a training example is shown with.

A network that sees each intent only where a few stories put it learns to ignore the user's words.
So an example gets its intent's own histories as far as there are many, and otherwise any at all.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from random import Random

from rasa_joint_slu.data.dialogues import Question
from rasa_joint_slu.data.domains import domain_names
from rasa_joint_slu.data.frames import Example, IntentDomains
from rasa_joint_slu.data.stories import Situation, Walk
from rasa_joint_slu.models.answers import answers, words_beside
from rasa_joint_slu.settings import HistoryMix

# Outside the stories, a request is shown in its own domain this often.
_WITHIN = 0.5


class Histories:
    def __init__(
        self,
        stories: Walk,
        questions: Sequence[Question],
        domains: IntentDomains,
        answering: Sequence[str],
        homes: Mapping[str, Collection[str]],
        mix: HistoryMix,
        seed: int,
    ) -> None:
        """`homes` has the domains that each entity type belongs to."""
        self._homes = homes
        self._questions, self._domains, self._answering = questions, domains, answering
        self._form_domains, self.mix, self._random = stories.form_domains, mix, Random(seed)
        self._situations = [turn.situation for turn in stories.turns]
        self._domain_names = domain_names(domains)
        # The situations before an intent: all, by the text said, and by the entities in it.
        self._before: dict[object, list[Situation]] = defaultdict(list)
        for now, said, _ in stories.turns:
            for key in (said.intent, (said.intent, said.text), (said.intent, said.entity_types)):
                self._before[key].append(now)

    def names(self) -> dict[str, list[str]]:
        """Everything that a history can mention. Empty where there is no context to learn."""
        if not (self._situations or self._questions or self._domain_names):
            return {}
        actions = {now.action for now in self._situations if now.action}
        return {
            "intent": list(self._domains),
            "domain": self._domain_names,
            "action": sorted({*actions, *(question.form for question in self._questions)}),
            "slot": sorted({question.slot for question in self._questions}),
        }

    def draw(self, example: Example) -> Situation:
        if example.context:
            return self._asking(example.context.action, example.context.slot)
        if self._random.random() < self.mix.blank:
            return Situation()
        now = self._fitting(example) or self.any()
        if example.entities and not self._domains.get(example.intent or ""):
            return self._with_values(example, now)
        if now.slot and example.intent is None and example.text.count(" ") < 3:
            return Situation()  # A few new words are what the answer to a question looks like.
        return now

    def questions_for(self, example: Example) -> list[Question]:
        return [one for one in self._questions if answers(one, example, self._answering)]

    def asking_for(self, example: Example) -> Situation:
        """A form's question that the example answers."""
        question = self._random.choice(self.questions_for(example))
        return self._asking(question.form, question.slot)

    def any(self) -> Situation:
        """A history that has nothing to do with the example."""
        chance, choose = self._random.random, self._random.choice
        if self._questions and chance() < self.mix.interruption:
            question = choose(self._questions)
            return self._asking(question.form, question.slot)
        if self._situations and chance() < self._trust(self._situations):
            return choose(self._situations)
        return Situation(domain=choose(self._domain_names) if self._domain_names else None)

    def _fitting(self, example: Example) -> Situation | None:
        intent, before = example.intent, self._before
        turns = before.get(intent, ()) if intent else ()
        if self._random.random() < self._trust(turns):
            types = frozenset(entity.type for entity in example.entities)
            own = before.get((intent, example.text)) or before.get((intent, types))
            return self._random.choice(own or turns)
        domain = self._domains.get(intent or "")
        return Situation(domain=domain) if domain and self._random.random() < _WITHIN else None

    def _with_values(self, example: Example, now: Situation) -> Situation:
        """A shared intent's values tell where it is said: that tells like types apart."""
        types = {entity.type for entity in example.entities}
        if now.slot and example.intent in self._answering:
            forms = {one.form for one in self.questions_for(example)}
            if questions := [one for one in self._questions if one.form in forms]:
                question = self._random.choice(questions)
                if len(types) < 2 and words_beside(example.text, example.entities) < 2:
                    return self.asking_for(example)
                return self._asking(question.form, question.slot)
            return Situation()
        rows = [set(self._homes[kind]) for kind in types if kind in self._homes]
        domains = sorted(set.intersection(*rows) or set.union(*rows)) if rows else []
        if not domains or now.domain in domains:
            return now
        return Situation(domain=self._random.choice(domains))

    def _trust(self, turns: Sequence[Situation]) -> float:
        return len(turns) / (len(turns) + self.mix.story_prior)

    def _asking(self, form: str | None, slot: str | None) -> Situation:
        return Situation(None, self._form_domains.get(form or ""), form, slot, form)


def homes_of(
    examples: Sequence[Example],
    questions: Sequence[Question],
    domains: IntentDomains,
    form_domains: Mapping[str, str],
) -> dict[str, set[str]]:
    """For each entity type, the domains whose requests hold it or whose forms ask for it."""
    homes = defaultdict(set)
    uses = [(e.type, domains.get(one.intent or "")) for one in examples for e in one.entities]
    uses += [(e.type, form_domains.get(one.form)) for one in questions for e in one.entities]
    for kind, domain in uses:
        if domain:
            homes[kind].add(domain)
    return dict(homes)
