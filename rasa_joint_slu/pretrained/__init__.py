"""The optional sentence encoder. Only this package needs the `pretrained` extra."""
