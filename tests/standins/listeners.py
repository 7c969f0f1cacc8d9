"""Invented listening histories."""

from datetime import UTC, datetime, timedelta

POST_PUNK = {
    "Interpol": 60, "Joy Division": 50, "Wire": 40, "The Cure": 30, "Fontaines D.C.": 25, "Gang of Four": 20,
    "IDLES": 15, "Television": 12, "Blur": 10, "Radiohead": 9, "Slowdive": 8, "A Garage Band Next Door": 5,
}  # fmt: skip
BRITPOP = {
    "Blur": 70, "Pulp": 55, "Oasis": 40, "Suede": 30, "Elastica": 22, "Radiohead": 20, "Interpol": 14,
    "The Smiths": 12, "Arctic Monkeys": 11, "Wet Leg": 9, "The Cure": 6, "A Garage Band Next Door": 3,
}  # fmt: skip
RAP = {
    "Kendrick Lamar": 80, "Nas": 40, "MF DOOM": 35, "OutKast": 30, "Little Simz": 20, "J. Cole": 18,
    "JPEGMAFIA": 12, "Madlib": 10, "Denzel Curry": 8, "SZA": 6, "Danny Brown": 4,
}  # fmt: skip


def lastfm_csv(plays, days_ago=1, songs=None):
    """A lastfm-to-csv export. Each artist's plays are of one song, a minute apart."""
    songs = songs or {}
    start = datetime.now(UTC).replace(hour=0, minute=0) - timedelta(days=days_ago)
    rows = (
        f"{artist},Album,{songs.get(artist, 'A Song')},{start + timedelta(minutes=play):%d %b %Y %H:%M}"
        for artist, count in plays.items()
        for play in range(count)
    )
    return "\n".join(rows).encode()
