"""The SQLite file: members' histories and choices, and cached look-ups."""
