"""Whom an answer rests on."""

from enum import IntFlag


class Credit(IntFlag):
    STARTER = 1
    HETREC = 2
    ARTIST_TAGS = 4
    LASTFM = 8
    MUSICBRAINZ = 16
    TABLE = 32
