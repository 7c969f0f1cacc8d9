"""The bot's pictures. `specs` says what to draw and is cheap to import; `draw` turns a spec into a PNG."""
