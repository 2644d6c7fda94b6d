"""An explanation in words and figures."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise
from typing import Any

import numpy as np
from rasa.nlu.classifiers.fallback_classifier import FallbackClassifier

from rasa_joint_slu.data.frames import Ranking
from rasa_joint_slu.diagnostics.explanation import MOST_WORDS, Explanation, Step
from rasa_joint_slu.diagnostics.nearest import nearest
from rasa_joint_slu.diagnostics.sources import Source
from rasa_joint_slu.diagnostics.transcript import transcript
from rasa_joint_slu.evaluation.turns import FALLBACK_INTENT
from rasa_joint_slu.features.gazetteer import LISTED, PATTERN
from rasa_joint_slu.features.tokens import covering, key, split
from rasa_joint_slu.models.calibration import lead_of

NONE = "(none of these)"
_LABELS, _WORDS, _EXAMPLES = 4, 6, 5
_NOTABLE_EFFECT = 0.2


def account(found: Explanation, sources: Sequence[Source]) -> Iterator[str]:
    intent = found.parse["intent"]
    sections = {
        "Before": transcript(found.tracker.events),
        "Why it fell back": _fallback(found),
        "Parts": _parts(found),
        "What each source adds to the tagger's score": _scores(found),
        "After the tagger": _later_steps(found.steps),
        "Words": _words(found),
        "Entities": _entities(found, sources),
        "Nearest examples": _examples(found, sources),
    }
    yield f"Intent: {intent['name']} ({intent['confidence']:.3f})"
    for title, section in sections.items():
        if lines := list(section):
            yield from ("", title, *(f"  {line}" for line in lines))


def _parts(found: Explanation) -> Iterator[str]:
    frame, whole, main = found.analysis
    for one in frame.expressed if frame.expressed[1:] else ():
        yield f'"{whole.string[one.start : one.end]}": {one.name} ({one.confidence:.3f})'
    if main.text.string != whole.string:
        yield f'The scores below are those of "{main.text.string}".'
    labels = found.tagger.labels.intents
    if not frame.intents:
        return
    (name, sure), best = next(iter(frame.intents.items())), labels.ranking(main.probabilities, 1)
    if best != {name: sure}:
        yield (
            f"The bot has a name for all parts together, so {name} leads with the product of "
            f"their confidences: {sure:.3f}."
        )


def _scores(found: Explanation) -> Iterator[str]:
    names = [*found.tagger.labels.intents.names, NONE]
    if names == [NONE]:
        return
    shares = found.analysis.main.probabilities
    terms = {name: one for name, one in found.terms().items() if one.any()}
    columns = terms | {"total": np.sum(list(terms.values()), axis=0)}
    best = (-shares).argsort(kind="stable")[:_LABELS].tolist()
    width = max(len(names[at]) for at in best)
    yield " " * width + "".join(f"{name:>9}" for name in columns) + "  confidence"
    for at in best:
        figures = "".join(f"{one[at]:+9.2f}" for one in columns.values())
        yield f"{names[at]:{width}}{figures}{shares[at]:12.3f}"
    if calibration := found.tagger.ensemble.calibration:
        lead = lead_of(columns["total"])
        yield (
            f"{names[lead.best]} leads the next intent by {lead.over_next:.2f} and all rivals "
            f"together by {lead.over_all:.2f}, which is calibrated to "
            f"{calibration.confidence(lead):.3f}."
        )
    context = found.context
    parts = {
        "the previous intent": next(iter(context.intents), None),
        "the domain": next(iter(context.domains), None),
        "the bot's action": context.action,
        "the slot asked for": context.slot,
    }
    if known := [f"{part} {name}" for part, name in parts.items() if name]:
        yield f"The prior and the context know {', '.join(known)}."


def _later_steps(steps: Sequence[Step]) -> Iterator[str]:
    changes = [next(same) for _, same in groupby(steps, lambda step: _listed(step.ranking))]
    for step in changes if changes[1:] else ():
        yield f"{step.node.uses.__name__}: {_listed(step.ranking)}"


def _listed(ranking: Ranking) -> str:
    return ", ".join(f"{name} {share:.3f}" for name, share in islice(ranking.items(), 3))


def _fallback(found: Explanation) -> Iterator[str]:
    if found.parse["intent"]["name"] != FALLBACK_INTENT:
        return
    for before, (node, _) in pairwise(found.steps):
        if issubclass(node.uses, FallbackClassifier) and before.ranking:
            options = node.uses.get_default_config() | node.config
            (name, best), *others = before.ranking.items()
            if best < options["threshold"]:
                yield f"{name} has {best:.3f}, below the `threshold` of {options['threshold']}."
            elif others and (lead := best - others[0][1]) < options["ambiguity_threshold"]:
                yield (
                    f"{name} leads {others[0][0]} by {lead:.3f}, less than the "
                    f"`ambiguity_threshold` of {options['ambiguity_threshold']}."
                )
    shares = found.analysis.main.probabilities
    if shares.argmax() == len(shares) - 1:
        yield f"It is unlike any intent's examples: {NONE} has {shares[-1]:.3f}."


def _words(found: Explanation) -> Iterator[str]:
    main, featurizer = found.analysis.main, found.tagger.ensemble.featurizer
    if names := found.tagger.labels.intents.names:
        label = int(main.probabilities[:-1].argmax())
        effects = found.word_effects(label)
        for side, sign, ordered in (("For", 1, effects), ("Against", -1, effects[::-1])):
            notable = [f"{w} {n:+.1f}" for w, n in ordered[:_WORDS] if sign * n > _NOTABLE_EFFECT]
            if notable:
                yield f"{side} {names[label]}: {', '.join(notable)}"
        if len(main.text.tokens) > MOST_WORDS:
            yield f"Only the first {MOST_WORDS} words are weighed."
    text = found.analysis.text
    known = {at for match in text.matches for at in match.span}
    new = [
        text.string[token.start : token.end]
        for at, token in enumerate(text.tokens)
        if at not in known and not featurizer.familiarity(text._replace(tokens=[token], matches=()))
    ]
    if new:
        yield f"Not seen in training: {', '.join(list(dict.fromkeys(new))[:MOST_WORDS])}"


def _entities(found: Explanation, sources: Sequence[Source]) -> Iterator[str]:
    for entity in found.parse["entities"]:
        typed = found.parse["text"][entity.get("start", 0) : entity.get("end", 0)]
        parts = (f"{part} {entity[part]}" for part in ("role", "group") if entity.get(part))
        sure = entity.get("confidence_entity")
        title = ", ".join([entity["entity"], *parts]) + (f" ({sure:.3f})" if sure else "")
        reasons = [f"found by {entity.get('extractor')}"]
        if entity.get("extractor") == found.steps[0].node.uses.__name__:
            reasons = list(_reasons(found, entity, sources))
        if entity.get("value") != typed:
            reasons.append(f"its value is {entity.get('value')}")
        yield f'"{typed}": {title}: {"; ".join(reasons)}'


def _reasons(
    found: Explanation, entity: Mapping[str, Any], sources: Sequence[Source]
) -> Iterator[str]:
    text, kind, context = found.analysis.text, entity["entity"], found.context
    span = covering(text.tokens, entity["start"], entity["end"])
    matched = {one.source for one in text.matches if (one.span, one.name) == (span, kind)}
    value = key(text.tokens[span.start : span.stop])
    annotated = (
        source.place
        for source in sources
        for one in source.example.entities
        if one.type == kind and key(split(source.example.text[one.start : one.end])) == value
    )
    if not matched:
        yield "a new value, told by its spelling and the words around it"
    if LISTED in matched:
        yield "listed in a lookup or as a synonym"
    if PATTERN in matched:
        yield "matches a regex"
    if matched - {LISTED, PATTERN}:
        place = next(annotated, None)
        yield f"annotated at {place}" if place else "known from the examples"
    wanted = found.tagger.labels.wanted.get(context.action or "", {}).get(context.slot or "", ())
    if any(one[0] == kind for one in wanted):
        yield f"{context.action} asks for it as {context.slot}"


def _examples(found: Explanation, sources: Sequence[Source]) -> Iterator[str]:
    for nearness, source in nearest(found.tagger, found.analysis.main.text, sources)[:_EXAMPLES]:
        yield f"{nearness:.2f} {source.place}: {source.label}: {source.example.text}"
