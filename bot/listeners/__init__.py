"""Members' listening: linking it, merging it, and keeping it ready for questions."""
