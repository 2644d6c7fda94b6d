"""The two models: fit, predict, save and load. They know nothing of Rasa."""
