"""The settings, the log and `bandhop doctor`."""

import logging
import os
import re
import tomllib

import pytest

from bot.cli import hosting
from bot.cli.doctor import examine
from bot.config import Addresses, Settings, load_settings
from bot.logs import OneLine
from bot.store.database import migrate, migrations
from similarity.errors import Refusal
from tests.hosting.hosting_kit import connect, sql
from tests.standins.launch import ROOT

EXAMPLE = (ROOT / "config.example.toml").read_text("utf-8")


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "config.toml").write_text(text, "utf-8")
        return load_settings()

    return load


@pytest.fixture
def no_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("BANDHOP_")]:
        monkeypatch.delenv(name)


def test_the_example_shows_every_setting_with_its_default(load, no_environment):
    text = re.sub(r"^# (?=\w+ = |\[)", "", EXAMPLE, flags=re.MULTILINE)
    shown = tomllib.loads(text)
    assert shown.keys() == Settings.model_fields.keys() - {"discord_token"}
    assert shown["addresses"].keys() == Addresses.model_fields.keys()
    only_examples = {"data_dir": True, "overrides": True, "addresses": {"requests_per_second"}}
    assert load(text).model_dump(exclude=only_examples) == Settings().model_dump(exclude=only_examples)
    assert load(EXAMPLE) == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tokn = "hunter2"', "no setting “tokn”. Did you mean “token”"),
        ('lastfm-api-key = "hunter2"', "“lastfm-api-key”. Did you mean “lastfm_api_key”"),
        ('[addresses]\nlastmf = ""', "“addresses.lastmf”. Did you mean “addresses.lastfm”"),
        ('[addresses]\ntoken = "hunter2"', "“token” must stand above \\[addresses]"),
        ('[discord]\ntoken = "hunter2"', "no setting “discord”"),
        ('token = ["hunter2"]', "“token” is wrong"),
        ("token = hunter2", "cannot be read.*line 1"),
        ("backup_days = 0", "“backup_days” is wrong"),
        ("lastfm_cap_mb = inf", "“lastfm_cap_mb” is wrong"),
        ('song_links = "tidal"', "'spotify', 'youtube' or 'lastfm'"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line_without_its_value(load, text, message):
    with pytest.raises(Refusal, match=message) as refusal:
        load(text)
    assert "hunter2" not in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_misspelt_variable_is_named_and_a_stranger_ignored(configure):
    configure(service_port=80, addresses__lastfm="")
    assert load_settings().contact == ""
    configure(lastfm_apikey="hunter2")
    with pytest.raises(Refusal, match=r"“BANDHOP_LASTFM_APIKEY”. Did you mean “BANDHOP_LASTFM_API_KEY”"):
        load_settings()


def test_the_environment_beats_the_file(load, configure, monkeypatch):
    text = 'token = "file"\ncontact = "file"\nbackup_days = 3\n[addresses]\nlastfm = "file"\nhetrec = "file"'
    assert load(text).bot_token == "file"
    configure(contact="env", backup_days="", addresses__lastfm="env")
    monkeypatch.setenv("DISCORD_TOKEN", "env\n")
    settings = load(text)
    assert (settings.bot_token, settings.contact, settings.addresses.lastfm) == ("env", "env", "env")
    assert (settings.backup_days, settings.addresses.hetrec) == (3, "file")
    assert settings.secrets == ["file", "env"]


def test_paths_are_beside_the_file_and_an_empty_one_is_unset(tmp_path, no_environment):
    (folder := tmp_path.resolve() / "etc").mkdir()
    (path := folder / "bot.toml").write_text(
        'data_dir = "d"\nsources = ["a.csv"]\noverrides = ""', "utf-8-sig"
    )
    settings = load_settings(path)
    assert (settings.data_dir, settings.sources, settings.overrides) == (
        folder / "d",
        [folder / "a.csv"],
        None,
    )


def test_a_log_line_has_no_secret_no_break_and_no_error_text():
    try:
        raise ValueError("My Secret Band")
    except ValueError as error:
        record = logging.LogRecord("bot", logging.ERROR, "", 0, "a\n%s", ("hunter2",), (None, error, None))
    line = OneLine(["hunter2"]).format(record)
    assert re.fullmatch(r".* ERROR bot: a \[secret]: ValueError at test_hosting_settings.py:\d+", line)


@pytest.fixture
def healthy(data_folder, configure, monkeypatch):
    configure(token="hunter2", contact="operator@example.org")
    monkeypatch.setattr("bot.cli.doctor.LEAST_FREE_MB", 1)
    migrate(data_folder, migrations())
    return data_folder


def to_fix():
    return "\n".join(f"{f.subject}: {f.text}" for f in examine(None) if f.verdict == "FIX")


def test_the_doctor_passes_a_healthy_bot_and_fails_a_sick_one(healthy, capsys, configure):
    hosting.doctor()
    out = capsys.readouterr().out
    subjects = re.findall(r"^(?:ok|note) +([\w ]+):", out, re.MULTILINE)
    assert subjects == ["settings", "data folder", "catalogue", "fonts", "database"] and "hunter2" not in out
    configure(token="")
    with pytest.raises(SystemExit, match="1"):
        hosting.doctor()
    assert "FIX   settings: there is no bot token" in capsys.readouterr().out


def test_the_doctor_makes_nothing_before_the_first_run(configure, monkeypatch, tmp_path):
    configure(token="hunter2")
    monkeypatch.setattr("bot.cli.doctor.LEAST_FREE_MB", 1)
    assert to_fix() == "" and list((tmp_path / "data").iterdir()) == []


@pytest.mark.parametrize(
    ("harm", "advice"),
    [
        (lambda f: (f.root.parent / "config.toml").write_text("contct = 1"), "settings: .*“contact”"),
        (
            lambda f: (f.root.parent / "config.toml").write_text('sources = ["x"]'),
            "settings: .*x does not exist",
        ),
        (lambda f: (f.catalogue / "catalogue.json").write_text("{"), "catalogue: .*damaged.*bandhop run"),
        (lambda f: f.database.write_bytes(b"rubbish" * 999), "database: .*damaged.*newest backup"),
        (lambda f: sql(f.database, "PRAGMA user_version = 99"), "database: .*newer Bandhop. Upgrade"),
    ],
)
def test_the_doctor_names_a_fault_and_its_fix(healthy, harm, advice):
    harm(healthy)
    assert re.fullmatch(f"{advice}.*", to_fix())


def test_the_doctor_warns_of_a_full_disk(healthy, monkeypatch):
    monkeypatch.setattr("bot.cli.doctor.LEAST_FREE_MB", 10**12)
    assert re.fullmatch("data folder: .*MB free.*", to_fix())


def test_the_doctor_does_not_call_a_locked_database_damaged(healthy, monkeypatch):
    monkeypatch.setattr("bot.cli.doctor.read_only", lambda path: connect(path, timeout=0))
    with connect(healthy.database) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;")
        assert re.fullmatch(r"database: .*cannot be read \(database is locked\).*close any other.*", to_fix())
