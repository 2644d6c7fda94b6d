"""Small bots, written in a compact form: `[value](type)` or `[value](type:role)`."""

import re

import pytest

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.dialogues import (
    BotStep,
    Dialogues,
    EntityMapping,
    LoopStep,
    Passage,
    Question,
    UserStep,
)
from rasa_joint_slu.data.frames import Entity, Example, Glossary
from rasa_joint_slu.settings import DEFAULT_CLASSIFIER, DEFAULT_TAGGER
from rasa_joint_slu.training.domain_model import train_domain_model
from rasa_joint_slu.training.tagger import train_tagger

ANNOTATION = re.compile(r"\[(.+?)\]\((\w+):?(\w+)?\)")
EXAMPLES = {
    "book": """book a train | I need a train ticket | get me a seat from [Leeds](town:from)
        | a ticket from [York](town:from) to [Bath](town:to) | train to [Hull](town:to) please
        | book a seat to [Leeds](town:to) from [St Ives](town:from)
        | I have to travel to [York](town:to)
        | is there a train from [Bath](town:from) to [Derby](town:to) on [Monday](day)
        | I want a ticket to [Milton Keynes](town:to) from [Hull](town:from)""",
    "cancel_ticket": """cancel my ticket | cancel that train | refund ticket [TK-1234](code)
        | I will not travel, cancel the seat | please refund [TK-9871](code) | cancel the journey
        | ticket [TK-5550](code) is no longer needed""",
    "order": """order [2](amount)[kg](unit) of [flour](food)
        | buy [jam](food), [tea](food) and [rice](food)
        | I need [milk](food) [eggs](food) [butter](food)
        | buy [500](amount)[g](unit) [brown sugar](food)
        | put [salt, coarse](food) in the basket
        | add [olive oil](food) to the basket | buy [leeks](food)
        | order [3](amount) [kg](unit) of [zucchini](food)
        | add [honey](food) [bread](food) to the basket
        | order some [cheese](food) for [Friday](day)""",
    "cancel_order": """cancel my order | cancel that delivery | empty the basket | stop the delivery
        | I do not want the shopping | cancel the shopping""",
    "inform": """[York](town) | [Derby](town) please | what about [Bath](town)
        | from [Hull](town:from)
        | to [Leeds](town:to) | to [Derby](town:to) | [Friday](day) | what about [Sunday](day)
        | on [Monday](day) | and [Tuesday](day)?""",
    "stop": "stop | never mind | forget it | stop it please | no more questions",
}
DOMAINS = {"book": "rail", "cancel_ticket": "rail", "order": "shop", "cancel_order": "shop"}
GLOSSARY = Glossary(
    lookups={
        "towns": ["York", "Leeds", "Bath", "Hull", "Ely", "Bury St Edmunds", "Zürich", "Exeter"]
    },
    regexes={"code": [r"\bTK-\d{4}\b"]},
    synonyms={
        "courgette": "zucchini",
        "zucchini": "zucchini",
        "Zürich": "Zürich",
        "Züri": "Zürich",
    },
)
SCRIPT = Dialogues(
    (
        Passage(
            (
                UserStep("book"),
                BotStep("form"),
                LoopStep("form"),
                LoopStep(None),
                BotStep("booked"),
                UserStep("order"),
            )
        ),
    ),
    tuple(Question("form", role, (EntityMapping("town", role),)) for role in ("from", "to")),
)


def parse(written, intent=None):
    text, entities, done = "", [], 0
    for match in ANNOTATION.finditer(written):
        text += written[done : match.start()]
        entities.append(Entity(len(text), len(text) + len(match[1]), match[2], match[3]))
        text, done = text + match[1], match.end()
    return Example(text + written[done:], intent, tuple(entities))


def make_bot(examples, domains=None, **more):
    parsed = [
        parse(one.strip(), intent) for intent, row in examples.items() for one in row.split("|")
    ]
    return Dataset(parsed, {intent: (domains or {}).get(intent) for intent in examples}, **more)


@pytest.fixture(scope="session")
def example():
    return parse


@pytest.fixture(scope="session")
def bot_with():
    return make_bot


@pytest.fixture(scope="session")
def bot():
    return make_bot(EXAMPLES, DOMAINS, glossary=GLOSSARY, dialogues=SCRIPT)


@pytest.fixture(scope="session")
def tagger(bot):
    return train_tagger(bot, DEFAULT_TAGGER)


@pytest.fixture(scope="session")
def domain_model(bot):
    return train_domain_model(bot, DEFAULT_CLASSIFIER)
