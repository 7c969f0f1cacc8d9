"""A member's data as a file of their own, which reads back as the same histories."""

import io
import json
import zipfile
from collections.abc import Iterable

import numpy as np

from similarity.errors import BadFile
from similarity.histories.formats import Format
from similarity.histories.history import History, Rule, clean_name

_VERSION = 1
_COLUMNS = {"artist": "artist", "song": "song", "time": "date", "plays": "plays", "skips": "skips"}


def write_histories(histories: Iterable[History]) -> bytes:
    """A zip with one JSON file for each history. Unlike CSV, JSON cannot smuggle in a formula."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number, history in enumerate(histories, start=1):
            member = zipfile.ZipInfo(f"history-{number}.json")  # undated: the same data gives the same bytes
            archive.writestr(member, _as_json(history), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _as_json(history: History) -> str:
    day = history.rows["day"].to_numpy(dtype=np.int64)
    dates = np.where(day > 0, day.astype("datetime64[D]").astype(str), "")
    rows = history.rows.assign(date=dates)[list(_COLUMNS.values())].to_json(
        orient="records", force_ascii=False
    )
    heading = json.dumps({"bandhop": _VERSION, "format": history.format, "rule": history.rule})
    return f'{heading.removesuffix("}")}, "rows": {rows}}}'


def recognise(opening: str) -> Format | None:
    """The format that a download states before its rows; None for other JSON."""
    if '"bandhop":' not in opening.replace(" ", ""):
        return None
    try:
        heading = json.loads(opening + "[]}")
        if heading["bandhop"] == _VERSION:
            return Format(clean_name(heading["format"]), (), _COLUMNS, rule=Rule(heading["rule"]))
    except (ValueError, KeyError, AttributeError):
        pass
    raise BadFile("This data download was edited, or is from a newer version. Download it again.")
