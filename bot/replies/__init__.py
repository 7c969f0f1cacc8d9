"""Results -> wording, written once for Discord and the terminal."""
