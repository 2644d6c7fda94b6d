"""The loop of improving a bot: `check`, `explain` and `review`."""
