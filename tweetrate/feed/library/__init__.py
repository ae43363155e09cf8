"""Searching a member's own votes."""
