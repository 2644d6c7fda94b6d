from html.parser import HTMLParser

import pytest
from rasa.shared.core.events import ActionExecuted, BotUttered

from rasa_joint_slu.evaluation import report, results
from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.replay import History
from rasa_joint_slu.evaluation.suite import Suite
from rasa_joint_slu.evaluation.transcripts import pieces
from rasa_joint_slu.evaluation.turns import Conversation, DomainLabels, Prediction, Span, Turn

MARKUP = '"><script>alert(1)</script><img src=x>{{ 7 * 7 }}&amp;'


class Page(HTMLParser):
    def __init__(self, outcomes, name="model", story=None, baseline=None):
        super().__init__()
        turns = tuple(outcome.turn for outcome in outcomes)
        if story:
            suite = Suite([Conversation(story, turns)], [], DomainLabels(), None, [story])
            result = results.Result(name, None, dict.fromkeys(History, outcomes), [])
        else:
            suite = Suite([], list(turns), DomainLabels(), frozenset({"hi"}), [])
            result = results.Result(name, 0.3, {}, outcomes)
        self.elements, self.text = [], ""
        played, compared = [result], []
        if baseline:
            played.append(results.Result(name, None, dict.fromkeys(History, baseline), []))
            compared = results.against_baseline(*played, suite)
        self.feed(report.render(results.figures(played, suite, compared), played, suite))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text = " ".join(f"{self.text} {data}".split())

    def having(self, attribute, value):
        return [tag for tag, attributes in self.elements if attributes.get(attribute) == value]


def test_users_text_stays_text_and_the_page_loads_nothing():
    events = (ActionExecuted(MARKUP), BotUttered(MARKUP))
    turn = Turn(MARKUP, MARKUP, (Span(3, 9, MARKUP),), MARKUP, "before", events=events)
    wrong = Prediction(MARKUP + "2", 0.5, (Span(0, 20, MARKUP),), MARKUP + "2")
    right = Outcome(turn, Prediction(MARKUP, 0.5, turn.entities))
    page = Page([Outcome(turn, wrong)], name=MARKUP, story=MARKUP, baseline=[right])
    assert page.text.count("Broke: 1 message") == 2
    assert MARKUP in page.text
    assert not {tag for tag, _ in page.elements} & {"script", "img", "link", "iframe"}
    for _, attributes in page.elements:
        assert "src" not in attributes
        if "href" in attributes:
            assert page.having("id", attributes["href"].removeprefix("#"))


def test_a_mistake_is_shown_inside_its_conversation():
    said = (ActionExecuted("utter_weather"), BotUttered("Sunny."))
    outcomes = [
        Outcome(
            Turn("rain today?", "weather", domain="sky"), Prediction("weather", 0.9, (), "sky")
        ),
        Outcome(
            Turn("and Friday?", "inform", domain="sky", number=2, events=said),
            Prediction("inform", 0.8, (), "diary"),
        ),
    ]
    assert (
        "forecast · 1 mistake rain today? · weather (0.90) utter_weather “Sunny.” "
        "and Friday? · inform (0.80) Domain diary instead of sky"
    ) in Page(outcomes, story="forecast").text


@pytest.mark.parametrize(("intents", "columns"), [(5, 5), (150, report.LARGEST_MATRIX)])
def test_the_matrix_stays_small_and_every_mistake_is_still_there(intents, columns):
    outcomes = [
        Outcome(Turn(f"message {n}", f"i{n}"), Prediction(f"i{(n + 1) % intents}", 0.5))
        for n in range(intents)
    ]
    page = Page(outcomes)
    assert len(page.having("scope", "col")) == columns
    assert len(page.having("class", "user wrong")) == intents


def test_a_faultless_model_gets_a_report_too():
    page = Page([Outcome(Turn("hi", "greet"), Prediction("greet", 1.0))])
    assert "every intent is right" in page.text
    assert "1 of 1 test message (100.0%) is also a training example" in page.text


def test_an_answer_to_an_off_topic_message_is_a_mistake_and_a_fallback_is_not():
    turn = Turn("sing", "nlu_fallback", out_of_scope=True)
    answers = [Prediction("greet", 0.9), Prediction("greet", 0.1, fell_back=True)]
    page = Page([Outcome(turn, answer) for answer in answers])
    assert page.text.count("instead of a fallback") == 1


def test_overlapping_entities_are_both_shown():
    spans = frozenset({Span(0, 8, "city"), Span(4, 8, "name")})
    shown = [
        (p.text, p.span and p.span.entity)
        for p in pieces("New York now", spans, spans)
        if p.text.strip()
    ]
    assert shown == [("New York", "city"), ("York", "name"), (" now", None)]


def test_a_wrong_answer_a_wrong_role_and_a_needless_fallback_are_mistakes():
    to_oslo = Turn("Oslo", "go", (Span(0, 4, "city", "to"),))
    page = Page(
        [
            Outcome(
                Turn("open?", "faq", response_key="faq/hours"),
                Prediction("faq", 0.9, response_keys=("faq/price",)),
            ),
            Outcome(to_oslo, Prediction("go", 0.9, (Span(0, 4, "city", "from", None, "Oslo"),))),
            Outcome(Turn("hi", "greet"), Prediction("greet", 0.2, fell_back=True)),
        ]
    )
    assert "faq/price (0.90) instead of faq/hours" in page.text
    assert "Oslo city, role to · go (0.90) Entities Oslo city, role from" in page.text
    assert "(0.20, fell back) Fallback needless" in page.text
