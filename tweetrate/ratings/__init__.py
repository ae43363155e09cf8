"""Tweets, what members say about them, and their votes."""
