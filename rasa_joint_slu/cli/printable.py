"""Users' text, made safe to show in a terminal."""

import re

# Control characters, line separators, and the marks that reorder the rest of a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line, with escapes in place of what a terminal would act on."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
