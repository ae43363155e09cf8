"""Importing this registers every page of the admin."""

from tweetrate.dashboard.admins import groups, members, moderation, private, tweets

__all__ = ["groups", "members", "moderation", "private", "tweets"]
