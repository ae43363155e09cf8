"""Replay any ratings file through the engine and its rivals, and measure them."""

from importlib import import_module
from typing import Any

# Loaded on first use: the server imports this package for its file readers alone.
_HOMES = {
    "Model": "models.base",
    "SimulationError": "options",
    "Study": "study",
    "Votes": "data",
    "load": "loading",
    "phase": "meter",
    "reproduce": "thesis.reproduction",
    "simulate": "study",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
