"""Invitations, reports, removals, suspensions, and the log of what staff did."""
