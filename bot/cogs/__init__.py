"""Slash commands. Each reads its options into a question and passes it on."""
