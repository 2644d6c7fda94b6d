"""Graph nodes, and the translations between Rasa and the models."""
