from datetime import date

from history_samples import TEXTS, history, read, summary
from hypothesis import given, settings
from hypothesis import strategies as st

from similarity.histories import Rule, artist_totals, merge, summarise, write_histories


def table(frame):
    return frame.to_numpy().tolist()


def totals(*histories):
    return {artist: plays for artist, plays, _ in table(artist_totals(histories))}


def test_a_song_on_a_day_counts_as_often_as_the_source_that_has_it_most():
    spotify = history([("Low", "Words - 2011 Remaster", 400, 2, 1), ("Low", "Lullaby", 400, 1, 0)])
    scrobbles = history([("LOW", "Words", 400, 3, 0), ("Low", "Words", 401, 1, 0)])
    assert table(merge([spotify, scrobbles])) == [["LOW", "Words", 4, 1], ["LOW", "Lullaby", 1, 0]]


def test_an_artist_counts_the_larger_of_the_account_and_the_uploads():
    upload = history([("Low", "Words", 400, 3, 0), ("Wire", "Mannequin", 400, 9, 0)])
    lastfm = history([("Low", "", 0, 10, 0), ("Wire", "", 0, 2, 0)], Rule.ACCOUNT)
    listenbrainz = history([("Low", "", 0, 8, 0), ("Blur", "", 0, 1, 0)], Rule.ACCOUNT)
    assert table(merge([lastfm, upload, listenbrainz])) == [
        ["Wire", "Mannequin", 9, 0],
        ["Low", "", 7, 0],
        ["Low", "Words", 3, 0],
        ["Blur", "", 1, 0],
    ]


def test_a_library_is_added_and_a_newer_one_of_its_kind_replaces_it():
    account = history([("Low", "", 0, 100, 0)], Rule.ACCOUNT)
    old, new = (history([("Low", "Words", 0, plays, 0)], Rule.LIBRARY, "iTunes") for plays in (50, 20))
    other = history([("Low", "Words", 0, 3, 0)], Rule.LIBRARY, "table")
    assert totals(account, old, other, new) == {"Low": 123}


def test_no_sources_are_no_plays():
    assert totals() == {}


def test_pitfalls_3_and_12_commas_and_ampersands_do_not_split_an_artist():
    export = read("Tyler The Creator,IGOR,EARFQUAKE,01 Jan 2024 10:00\nA and B,,C,01 Jan 2024 10:05")
    account = history([("Tyler, The Creator", "", 0, 5, 0), ("A & B", "", 0, 2, 0)], Rule.ACCOUNT)
    assert totals(*export, account) == {"Tyler, The Creator": 5, "A & B": 2}


def test_pitfall_10_case_and_accents_do_not_split_an_artist():
    found = summary("artist\nMotörhead\nMotorhead\nCharli XCX\nCharli xcx\n")
    assert [plays for _, plays in found.artists] == [2, 2]


def test_pitfall_11_credits_are_not_split():
    assert (
        len(summary("artist\nAbove & Beyond\nBeyond\nBlack Country, New Road\nBlack Country\n").artists) == 4
    )


def test_pitfall_18_no_artist_is_cut():
    assert len(summary("artist\n" + "".join(f"Band {n}\n" for n in range(1500))).artists) == 1500


def test_a_summary_of_several_sources():
    found = summarise(read(TEXTS["scrobbler log"]) + read(TEXTS["ghan csv"]) + read(TEXTS["itunes"]))
    assert found.format == ".scrobbler.log + ghan CSV + iTunes library"
    assert (found.plays, found.skips, found.artists) == (6, 2, [("Low", 4), ("Björk", 2)])
    assert (found.first_day, found.last_day) == (date(2024, 1, 15), date(2024, 2, 1))
    assert found.left_out["unknown artist"] == 1


ROWS = st.tuples(
    st.sampled_from(["Low", "LOW", "NA", "=1+1", 'Björk "Jr", 🎵', "AC/DC"]),
    st.sampled_from(["", "Words", "words", "311"]),
    st.sampled_from([0, 400, 19_000]),
    st.integers(1, 5),
    st.integers(0, 2),
)
HISTORIES = st.builds(
    history, st.lists(ROWS, min_size=1, max_size=5), st.sampled_from(Rule), st.sampled_from("ab")
)


@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(st.lists(HISTORIES, min_size=1, max_size=3))
def test_a_download_reads_back_and_uploading_it_changes_nothing(histories):
    again = read(write_histories(histories))
    assert again == histories
    assert merge(histories + again).equals(merge(histories))
