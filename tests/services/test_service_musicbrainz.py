import pytest

from bot.services.musicbrainz import MusicBrainz
from similarity.credits import Credit
from similarity.profile import Profile
from tests.standins.music import Artist


@pytest.fixture
def musicbrainz(http, services):
    return MusicBrainz(http, services.musicbrainz_url, per_second=1000)


async def test_the_best_known_namesake_in_one_request(musicbrainz, services):
    services.artists = [
        Artist("Nirvana", {"psychedelic pop": 2}),
        Artist("Nirvana", {"grunge": 40, "polka": -1}),
        Artist("Nirvana Tribute", {"covers": 99}),
    ]
    assert await musicbrainz.profile("nirvana") == Profile("Nirvana", Credit.MUSICBRAINZ, {"grunge": 40})
    assert len(services.requests) == 1


async def test_an_alias_counts_but_a_name_beats_it(musicbrainz, services):
    services.artists = [Artist("Black Sabbath", {"heavy metal": 50}, aliases=["Earth"])]
    assert await musicbrainz.profile("earth") == Profile("Earth", Credit.MUSICBRAINZ, {"heavy metal": 50})
    services.artists.append(Artist("Earth", {"drone": 5}))
    assert (await musicbrainz.profile("earth")).tags == {"drone": 5}


@pytest.mark.parametrize("name", ["Nobody", "Sabbath", "Untagged", "Unknown", " "])
async def test_no_profile(musicbrainz, services, name):
    services.artists = [
        Artist("Black Sabbath", {"metal": 5}),
        Artist("Untagged"),
        Artist("[unknown]", {"a": 1}),
    ]
    assert await musicbrainz.profile(name) is None


@pytest.mark.parametrize("name", ["AC/DC", "!!!", "+44", 'a" OR tag:"rock', "Slash\\", "Sunn O)))"])
async def test_a_name_is_never_query_syntax(musicbrainz, services, name):
    services.artists = [Artist(name, {"rock": 1})]
    assert (await musicbrainz.profile(name)).name == name
