"""Faults in the examples' intents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rasa_joint_slu.diagnostics.findings import Finding, about
from rasa_joint_slu.diagnostics.held_out import Readings
from rasa_joint_slu.diagnostics.sources import Source
from rasa_joint_slu.evaluation.suite import wording

# With fewer examples, an intent has too little left to be recognised by when one is held out.
ENOUGH_EXAMPLES = 5
# Looking at an example costs little, so a small chance that it is wrong earns a finding.
_SUSPECT = 0.06
_BLURRED_SHARE, _BLURRED_EXAMPLES = 0.25, 5


def conflicts(sources: Sequence[Source]) -> Iterator[Finding]:
    """An example with a context may mean something else than the same words elsewhere."""
    copies = defaultdict(list)
    for source in sources:
        if source.example.context is None:
            copies[wording(source.example.text) or source.example.text].append(source)
    for first, *others in copies.values():
        if rivals := [one for one in others if one.label != first.label]:
            spelt = {(one.example.text.casefold().strip(), one.label) for one in (first, *others)}
            yield about(
                rivals[0],
                "conflict",
                f"This text is an example of both {rivals[0].label} and {first.label}. Keep one. "
                "If only the conversation tells them apart, move it to an intent that they share.",
                certain=len(dict(spelt)) < len(spelt),
                related=(first, *rivals[1:]),
            )


def few_examples(sources: Sequence[Source]) -> Iterator[Finding]:
    sizes = _sizes(sources)
    for label, first in {one.label: one for one in reversed(sources)}.items():
        # A name like `a+b` is also composed from its parts.
        if sizes[label] < ENOUGH_EXAMPLES and not (
            "+" in label and {*label.split("+")} <= {*sizes}
        ):
            message = (
                f"This intent has only {sizes[label]} example{'s' * (sizes[label] > 1)}. "
                f"Write at least {ENOUGH_EXAMPLES}, in different words."
            )
            yield Finding("few_examples", label, first.place, message, -sizes[label], intent=label)


def wrong_labels(
    sources: Sequence[Source], names: Sequence[str], readings: Readings
) -> Iterator[Finding]:
    sizes = _sizes(sources)
    for source, wrong, rival, lead in zip(sources, *map(list, readings), strict=True):
        judged = source.example.context is None and sizes[source.label] >= ENOUGH_EXAMPLES
        if judged and wrong > _SUSPECT and lead > 0:
            message = (
                f"This example of {source.label} reads more like {names[rival]}. Move it or, if "
                "it is right, add more examples like it."
            )
            yield about(source, "wrong_label", message, weight=wrong, suggestion=names[rival])


def confusable(
    sources: Sequence[Source], names: Sequence[str], readings: Readings
) -> Iterator[Finding]:
    sizes, mistaken = Counter(one.label for one in sources), defaultdict(list)
    for at in (-readings.lead).argsort(kind="stable")[: (readings.lead > 0).sum()]:
        if sources[at].example.context is None:
            mistaken[frozenset((sources[at].label, names[readings.rival[at]]))].append(sources[at])
    for pair, blurring in mistaken.items():
        first, second = sorted(pair)
        total = sizes[first] + sizes[second]
        mutual = {one.label for one in blurring} == pair
        if mutual and len(blurring) >= max(_BLURRED_EXAMPLES, _BLURRED_SHARE * total):
            yield Finding(
                "confusable",
                f"{first} and {second}",
                blurring[0].place,
                f"{len(blurring)} of their {total} examples are read as the other intent. Merge "
                "the two, or reword these examples.",
                len(blurring) / total,
                related=tuple(blurring),
            )


def _sizes(sources: Sequence[Source]) -> Counter[str]:
    return Counter(label for label, _ in {(one.label, one.example.text) for one in sources})
