"""The stretches of time that a listening history can be narrowed to."""

from enum import StrEnum


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    QUARTER = "3 months"
    YEAR = "year"
    ALL = "all time"

    @property
    def days(self) -> int | None:
        """How far back it reaches. None for all time."""
        return {Period.WEEK: 7, Period.MONTH: 30, Period.QUARTER: 90, Period.YEAR: 365}.get(self)
