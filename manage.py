#!/usr/bin/env python3
"""The `tweetrate` command, for use in a checkout."""

from tweetrate.cli import main

if __name__ == "__main__":
    main()
