"""One line for each event, with no secrets and no listening data."""

import logging
import traceback
from collections.abc import Sequence
from pathlib import Path


class OneLine(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            # Where it happened, but not its message: that can quote a member's file or a URL.
            frames = traceback.extract_tb(error.__traceback__)[::-1]
            text += f": {type(error).__name__} at " + " < ".join(
                f"{Path(f.filename).name}:{f.lineno}" for f in frames
            )
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {' '.join(text.split())}"


def start_logging(level: str, secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine(secrets))
    # Libraries stay at warnings: below that, discord.py logs whole interactions and their tokens.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(level.upper())
    for chatty in "stamina", "discord.client", "discord.webhook":
        logging.getLogger(chatty).setLevel(logging.ERROR)
