"""Between Discord and the answers: interactions in, messages out."""
