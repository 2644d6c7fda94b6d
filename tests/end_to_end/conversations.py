"""Conversations with the example bot, in which most turns depend on the one before."""

import random

CITIES = ("Houston", "Orlando", "Lisbon", "Tokyo", "Salt Lake City", "Vienna")
DAYS = ("tomorrow", "Monday", "Friday", "this weekend", "next week")
PLACES = ("the zoo", "the airport", "Disney World", "the library", "IKEA")
EXCHANGES = (
    ("How is the weather in {city}", "what about {day}", "how about {city}"),
    ("am I free {day}", "what about {day}"),
    ("find hours for {place}", "what about {day}", "get driving directions"),
    ("I need a cab", "from {place}", "will it rain {day}", "to {place}"),
)


def conversation(seed: int) -> list[str]:
    """Twelve turns: every exchange once, in an order and with values that the seed decides."""
    draw = random.Random(seed)
    return [
        turn.format(city=draw.choice(CITIES), day=draw.choice(DAYS), place=draw.choice(PLACES))
        for exchange in draw.sample(EXCHANGES, len(EXCHANGES))
        for turn in exchange
    ]
