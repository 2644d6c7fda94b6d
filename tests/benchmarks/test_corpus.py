from benchmarks.corpus import Dialogue, bot_of, rows_of, turns_of
from rasa_joint_slu.context.script import Did, Said


def test_rows_without_a_conversation_stand_alone(messages: list[Dialogue]) -> None:
    assert {len(one) for one in messages} == {1}
    assert not bot_of(messages).script.passages


def test_a_conversation_becomes_a_story(dialogues: list[Dialogue]) -> None:
    assert bot_of(dialogues).script.passages[0].steps[:3] == (
        Said("weather_ask", "will it rain in Oslo", frozenset({"city"})),
        Did("utter_done"),
        Said("weather_ask", "how about Oslo", frozenset({"city"})),
    )
    assert [turn.switches_domain for turn in turns_of(dialogues[0])] == [False, False, True, False]


def test_repeats_are_kept_only_on_request(dialogues: list[Dialogue]) -> None:
    examples = bot_of(dialogues).examples
    assert len(examples) == len(set(examples))
    assert len(bot_of(dialogues, repeats=True).examples) == len(rows_of(dialogues))
