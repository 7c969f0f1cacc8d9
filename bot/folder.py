"""What is where in the data folder."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from similarity.errors import Refusal


class DataFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.catalogue = root / "catalogue"
        self.downloads = root / "downloads"
        self.backups = root / "backups"
        self.database = root / "bandhop.sqlite3"

    def prepare(self) -> None:
        """Make the folder, for its owner alone, and prove that it can be written."""
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.root).close()
        except OSError as error:
            fix = "Fix its permissions, or set data_dir to another folder."
            raise Refusal(
                f"The data folder {self.root} cannot be written ({error.strerror}). {fix}"
            ) from error

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other bots off this folder. The system frees the lock however the process ends."""
        from filelock import FileLock, Timeout

        self.prepare()
        try:
            held = FileLock(self.root / "bot.lock").acquire(blocking=False)
        except Timeout:
            raise Refusal(
                f"Another bot is running on {self.root}. Stop it, or set another data_dir."
            ) from None
        with held:
            yield
