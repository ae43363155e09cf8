"""The TweetRate server."""
