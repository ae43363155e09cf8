"""Importing an X archive or a TweetRate export.

A web process reads the upload (files), checks each record (records) and leaves what is needed
in rows (intake). A task stores those (storing).
"""
