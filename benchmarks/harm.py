"""Whether context does harm: held-out examples of real bots, parsed after those bots' histories.

python -m benchmarks.harm BOTS_FOLDER
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean

from rasa.shared.importers.importer import TrainingDataImporter

from benchmarks.runs import RUNS, remembered
from benchmarks.tables import publish
from rasa_joint_slu.components.nlu_data import read_bot
from rasa_joint_slu.components.story_data import read_script
from rasa_joint_slu.context.forms import answering_intents, answers
from rasa_joint_slu.context.stories import walk
from rasa_joint_slu.frames import Context, Example
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import TaggerSettings

FOLDS, SEEDS, DRAWS = 5, 3, 10
CANCELLING = {"deny", "goodbye", "stop", "cancel"}
KINDS = (
    "Empty tracker",
    "Requests after a story turn",
    "Interruptions",
    "Form answers",
    "Cancellations",
)


def load(folder: Path) -> Bot:
    importer = TrainingDataImporter.load_from_dict(
        {}, None, folder / "domain.yml", [str(folder / "data")]
    )
    return read_bot(
        importer.get_nlu_data(), read_script(importer.get_stories(), importer.get_domain())
    )


def trials(bot: Bot, held_out: Sequence[Example]) -> Iterator[tuple[str, Example, Context]]:
    """Each example after histories that are drawn without regard to its intent, answers aside."""
    choose = Random(0).choice
    turns = [turn.situation for turn in walk(bot.script.passages, bot.domains).turns]
    answering = answering_intents(bot.examples)
    after_story = [
        Context({now.intent: 1.0} if now.intent else {}, {}, now.action) for now in turns
    ]
    for example in held_out:
        yield KINDS[0], example, Context()
        asked = [one for one in bot.script.questions if answers(one, example, answering)]
        others = [one for one in bot.script.questions if one not in asked]
        at_form = {}
        if asked:
            at_form[KINDS[3]] = asked
        if example.intent in CANCELLING:
            at_form[KINDS[4]] = others
        elif not asked and example.intent not in answering and len(example.text.split()) >= 4:
            at_form[KINDS[2]] = others
            yield from ((KINDS[1], example, choose(after_story)) for _ in range(DRAWS))
        for kind, questions in at_form.items():
            for question in (choose(questions) for _ in range(DRAWS) if questions):
                before = [now.intent for now in turns if now.action == question.form and now.intent]
                intents = {choose([*before, *answering] or list(bot.domains)): 1.0}
                yield kind, example, Context(intents, {}, question.form, question.slot)


def accuracy(bot: Bot, settings: TaggerSettings, seed: int) -> dict[str, float]:
    examples = Random(seed).sample(list(bot.examples), len(bot.examples))
    examples.sort(key=lambda example: example.intent or "")
    settings = replace(settings, schedule=replace(settings.schedule, seed=seed))
    right = defaultdict(list)
    for fold in range(FOLDS):
        kept = [example for index, example in enumerate(examples) if index % FOLDS != fold]
        tagger = Tagger.fit(replace(bot, examples=kept), settings)
        for kind, example, context in trials(bot, examples[fold::FOLDS]):
            frame = tagger.predict(
                example.text, context if settings.context else Context(), example.vectors
            )
            right[kind].append(next(iter(frame.intents)) == example.intent)
    return {kind: mean(found) for kind, found in right.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", type=Path, help="a folder of Rasa projects")
    rows = []
    for folder in sorted(path.parent for path in parser.parse_args().bots.glob("*/domain.yml")):
        bot = load(folder)
        for name, settings in (("false", TaggerSettings(context=())), ("true", TaggerSettings())):
            runs = [
                remembered(
                    RUNS / f"harm/{folder.name}-{name}-{seed}.json",
                    partial(accuracy, bot, settings, seed),
                )
                for seed in range(1, SEEDS + 1)
            ]
            scores = [
                f"{100 * mean(run[kind] for run in runs):.1f}" if kind in runs[0] else ""
                for kind in KINDS
            ]
            rows.append([f"`{folder.name}`", name, *scores])
    publish("benchmarks", "harm", ["Bot", "`use_context`", *KINDS], rows)


if __name__ == "__main__":
    main()
