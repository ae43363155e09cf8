"""The models that a simulation compares."""
