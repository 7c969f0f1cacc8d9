"""The shapes of Last.fm's replies.

Numbers may come as strings and a list of one as a bare object. In the older style, an empty result has no
list, and what is normally under "@attr" sits beside it.
"""

from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field

T = TypeVar("T")
Many = Annotated[list[T], BeforeValidator(lambda value: [value] if isinstance(value, dict) else value)]


def _attribute(root: str, name: str) -> Any:
    return Field(validation_alias=AliasChoices(AliasPath(root, "@attr", name), AliasPath(root, name)))


def _items(*path: str) -> Any:
    return Field(default=[], validation_alias=AliasPath(*path))


class Failure(BaseModel):
    error: int


class Named(BaseModel):
    name: str


class Tag(Named):
    count: int


class Track(Named):
    listeners: int = 0


class PlayedArtist(Named):
    playcount: int


class AboutArtist(BaseModel):
    artist: str


class TopTags(AboutArtist):
    artist: str = _attribute("toptags", "artist")
    tags: Many[Tag] = _items("toptags", "tag")


class TopTracks(AboutArtist):
    artist: str = _attribute("toptracks", "artist")
    tracks: Many[Track] = _items("toptracks", "track")


class Correction(BaseModel):
    name: str = Field(default="", validation_alias=AliasPath("corrections", "correction", "artist", "name"))


class Chart(BaseModel):
    artists: Many[Named] = _items("artists", "artist")
    pages: int = _attribute("artists", "totalPages")


class TopArtists(BaseModel):
    artists: Many[PlayedArtist] = _items("topartists", "artist")
    user: str = _attribute("topartists", "user")
    page: int = _attribute("topartists", "page")
    pages: int = _attribute("topartists", "totalPages")
    total: int = _attribute("topartists", "total")


class Token(BaseModel):
    token: str


class Session(BaseModel):
    """The session key that comes with the name is never read."""

    user: str = Field(validation_alias=AliasPath("session", "name"))
