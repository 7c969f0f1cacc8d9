"""The operator's commands."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bot.cli.common import Config, progress, rebuild


def run(*, config: Config = None) -> None:
    """Run the Discord bot."""
    from bot import running
    from bot.config import load_settings

    running.run(load_settings(config))


def build(
    *,
    sources: Annotated[
        list[str], Parameter(name="--from", help="A file, or the word starter.", negative=(), json_list=False)
    ],
    out: Annotated[Path, Parameter(help="The folder to write.")],
    overrides: Annotated[Path | None, Parameter(help="A file of corrections to names and tags.")] = None,
) -> None:
    """Build a catalogue from exactly these sources."""
    with progress() as report:
        report("Reading the sources")
        from similarity.build import build_catalogue
        from similarity.build.overrides import read_overrides
        from similarity.sources import read_source

        corrections = read_overrides(overrides) if overrides else None
        catalogue = build_catalogue(
            [read_source(source) for source in dict.fromkeys(sources)], corrections, report
        )
        catalogue.save(out)
    print(f"Built {len(catalogue.names):,} artists and {len(catalogue.song_titles):,} songs into {out}")


def fetch(*, config: Config = None) -> None:
    """Download the public tag sets and, with a Last.fm key, today's charts. Then rebuild."""
    import asyncio

    from bot.cli.fetching import fetch_everything
    from bot.config import load_settings
    from bot.recipe import Recipe

    settings = load_settings(config)
    settings.folder.prepare()
    fetched, failures = asyncio.run(fetch_everything(settings))
    for failure in failures:
        print(failure, file=sys.stderr)
    if fetched:
        print(f"The catalogue now has {len(rebuild(Recipe.of(settings)).artists):,} artists.")
    if failures:
        sys.exit("The catalogue works without what is missing.")


def doctor(*, config: Config = None) -> None:
    """Check the settings, data folder, catalogue, fonts and database."""
    from bot.cli.doctor import examine

    findings = examine(config)
    for finding in findings:
        print(f"{finding.verdict:<5} {finding.subject}: {finding.text}")
    if any(finding.verdict == "FIX" for finding in findings):
        sys.exit(1)


def backup(
    out: Annotated[
        Path | None, Parameter(help="A new file. Without it, the copy expires like the daily ones.")
    ] = None,
    *,
    config: Config = None,
) -> None:
    """Copy the database, even while the bot runs."""
    from bot.config import load_settings
    from bot.store.backups import back_up

    print(back_up(load_settings(config).folder, out))


COMMANDS: list[Callable[..., None]] = [run, build, fetch, doctor, backup]
