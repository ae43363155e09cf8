"""Turns votes into lists and predictions: sources, signals, and the models that weigh them."""
