"""The `rasa-joint-slu` command."""
