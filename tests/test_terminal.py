import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from bot.cli import main
from tests.standins.listeners import BRITPOP, POST_PUNK, lastfm_csv


@pytest.fixture
def bandhop(monkeypatch, capsys, data_folder):
    Path("mine.csv").write_bytes(lastfm_csv(POST_PUNK))
    Path("theirs.csv").write_bytes(lastfm_csv(BRITPOP))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bandhop", *arguments])
        main()
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


def test_questions_about_music(bandhop):
    assert "Editors" in bandhop("similar", "interpol")
    assert "model-labelled" in bandhop("genre", "post punk", "--songs")
    assert len(bandhop("similar", "Blur", "--limit", "25", "--metric", "jaccard", "--json")["similar"]) == 25
    assert bandhop("similar", "Blur", "--song", "song 2", "--json")["song"] == "Song 2"
    assert bandhop("genre", "postpunk", "--json")["leaders"][0]["name"] == "Joy Division"
    steps = bandhop(
        "frog", "Wire", "Blur", "--length", "7", "--via", "The Cure", "--out", "trip.TXT", "--json"
    )["steps"]
    assert Path("trip.TXT").read_text().splitlines() == [
        f"{step['artist']} - {step['song']}" for step in steps
    ]
    assert len(steps) == 7
    bandhop("map", "Interpol", "--out", "map.png")
    assert Image.open("map.png").format == "PNG"


def test_questions_about_histories(bandhop):
    read = bandhop("inspect", "mine.csv", "--json")
    assert (read["format"], read["plays"]) == ("lastfm-to-csv", sum(POST_PUNK.values()))
    assert read["artists"][0] == {"name": "Interpol", "plays": 60}
    match = bandhop("compat", "mine.csv", "theirs.csv", "--json")
    assert match["shared_artists"] == len(POST_PUNK.keys() & BRITPOP) and 40 < match["percent"] < 90
    assert {"cosine", "pearson", "sx"} <= match["metrics"]["common"].keys() & match["metrics"]["union"].keys()
    assert "because you play" in bandhop("recommend", "mine.csv")


def test_a_catalogue_is_built_from_exactly_the_sources_given(bandhop):
    Path("tags.csv").write_text("artist,tag,weight\n311,ska,5\n1975,ska,3\n\x1b[31mRed,ska,1\n")
    assert "3 artists" in bandhop("build", "--from", "tags.csv", "--out", "own")
    printed = bandhop("similar", "311", "--catalogue", "own")
    assert "1975" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["similar", "Interpl"], "Did you mean Interpol"),
        (["similar", "Blur", "--metric", "vibes"], "no metric"),
        (["similar", "Blur", "--catalogue", "nowhere"], "no catalogue in nowhere"),
        (["frog", "Wire", "Blur", "--out", "trip.mp3"], ".xspf"),
        (["frog", "Wire", "Blur", "--length", "99"], "3 to 25"),
        (["inspect", "missing.csv"], "missing.csv"),
        (["inspect", "config.toml"], "empty"),
        (["compat", "mine.csv", "theirs.csv", "--genre", "salsa"], "no plays of salsa"),
        (["build", "--from", "mine.csv", "--out", "own"], "mine.csv"),
    ],
)
def test_a_refusal_is_one_clear_message(bandhop, arguments, cause):
    with pytest.raises(SystemExit) as stopped:
        bandhop(*arguments)
    assert cause in stopped.value.code and "\n" not in stopped.value.code


def test_the_first_question_builds_the_starter_and_later_ones_load_little(tmp_path):
    first = subprocess.run(
        [sys.executable, "-m", "bot", "frog", "Wire Blur"], capture_output=True, check=True
    )
    assert b"Ex Lion Tamer" in first.stdout or b"Outdoor Miner" in first.stdout
    command = [sys.executable, "-X", "importtime", "-m", "bot", "similar", "Interpol"]
    imported = {
        row.split("|")[-1].strip()
        for row in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "numpy" in imported and not imported & {"pandas", "scipy", "discord", "aiohttp", "PIL"}
