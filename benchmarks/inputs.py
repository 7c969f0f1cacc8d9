"""The files, catalogues and data folders of one run, each made when it is first needed."""

import json
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

from benchmarks import generate
from benchmarks.measure import bandhop
from similarity import Engine

STARTER = 0  # the scale of a catalogue with no generated source


class Sizes(NamedTuple):
    scale: float
    members: int  # of the large server
    linked: int
    plays: int  # in the large export
    load_seconds: int
    soak_commands: int
    calls: int  # for a median in Python
    repeats: int  # for a median through Discord
    launches: int  # for a median over whole processes


FULL = Sizes(1, 5000, 50_000, 500_000, 60, 50_000, 1000, 20, 5)
QUICK = Sizes(0.1, 200, 1000, 20_000, 5, 500, 100, 3, 1)
USUAL_PLAYS = 20_000
USUAL_ARTISTS = 1000


class Inputs:
    def __init__(self, sizes, scales, scratch, cache=None):
        self.sizes, self.scale, self.scratch = sizes, sizes.scale, scratch
        self.scales = sorted(scale * sizes.scale for scale in scales)
        version = zlib.crc32(Path(generate.__file__).read_bytes())
        self._cache = (cache or scratch).resolve() / f"inputs-{version:08x}"
        self._cache.mkdir(parents=True, exist_ok=True)
        self._builds = {}

    def tags(self, scale):
        return self._file(f"tags-{scale:g}.dat", lambda path: generate.write_artist_tags(path, scale))

    def export(self, scale, plays=USUAL_PLAYS, seed=0):
        return self._file(
            f"export-{scale:g}-{plays}-{seed}.csv",
            lambda path: generate.write_export(path, scale, plays, seed, self._names(scale)),
        )

    def listeners(self, scale, count):
        return generate.listeners(scale, count, USUAL_ARTISTS, names=self._names(scale))

    def build(self, scale):
        """The catalogue of the generated source alone, and what `bandhop build` used. Once in each run."""
        if scale not in self._builds:
            folder = self.scratch / f"catalogue-{scale:g}"
            self._builds[scale] = folder, bandhop("build", "--from", self.tags(scale), "--out", folder)
        return self._builds[scale]

    def home(self, scale):
        """A folder to run in, whose catalogue of the starter and the generated source is up to date."""
        folder = self._cache / f"home-{scale:g}"
        if not folder.exists():
            folder.mkdir()
            if scale != STARTER:
                shutil.copy2(self.tags(scale), folder / "tags.dat")
        configure(folder)
        bandhop("genre", "rock", cwd=folder)  # any question builds what is missing or out of date
        return folder

    def spare_home(self, scale):
        """A copy that may be changed."""
        return shutil.copytree(self.home(scale), self.new_folder(), dirs_exist_ok=True)

    def engine(self, scale):
        return Engine.load(self.home(scale) / "data/catalogue").warmed_up()

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def _names(self, scale):
        return self.engine(STARTER).artists if scale == STARTER else None

    def _file(self, name, write):
        path = self._cache / name
        if not path.exists():
            write(unfinished := path.with_suffix(".part"))
            unfinished.replace(path)
        return path


def configure(folder):
    """A config.toml in the working folder also keeps the user's own from being read."""
    sources = [path.name for path in folder.glob("*.dat")]
    (folder / "config.toml").write_text(f'data_dir = "data"\nsources = {json.dumps(sources)}\n')
