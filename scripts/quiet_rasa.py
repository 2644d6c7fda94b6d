"""The `rasa` command, without the deprecation warnings of Rasa's own dependencies."""

import warnings

show = warnings.showwarning


def show_unless_deprecation(message: Warning | str, category: type[Warning], *rest: object) -> None:
    if not issubclass(category, DeprecationWarning):
        show(message, category, *rest)


# A filter would not last: aiogram, which Rasa imports, turns these warnings back on.
warnings.showwarning = show_unless_deprecation

if __name__ == "__main__":
    from rasa.__main__ import main

    main()
