"""The exact, incremental search for each member's most similar members."""
