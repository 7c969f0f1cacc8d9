"""An upload as histories: unpack it, recognise each file, count its rows, and join the parts."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass

import pandas as pd

from similarity.errors import BadFile
from similarity.histories import archives, limits
from similarity.histories.counting import Part, count, join
from similarity.histories.files import File, read_file
from similarity.histories.formats import NotAHistory
from similarity.histories.history import History, categories


@dataclass
class _Used:
    rows: int = 0
    text: int = 0


def read_histories(data: bytes) -> list[History]:
    """The histories in an upload, known by their content. Raises BadFile, which never quotes a row."""
    if len(data) > limits.MAX_BYTES:
        raise BadFile(f"The file is over {limits.MAX_BYTES >> 20} MB. Zip it, or link an account by name.")
    exports: dict[object, list[Part]] = {}
    passed_over: list[NotAHistory] = []
    used = _Used()
    with archives.unpack(data) as streams:
        for stream in streams:
            try:
                file = read_file(stream)
            except NotAHistory as refusal:
                passed_over.append(refusal.with_traceback(None))
                continue
            part = count(file.format, file.columns, _cells(file, used))
            # Each file of a data download is a history of its own, even next to one of the same format.
            key = len(exports) if file.format.rule else (part.format, part.rule)
            exports.setdefault(key, []).append(part)
            if len(exports) > limits.MAX_HISTORIES:
                raise BadFile(f"The zip holds more than {limits.MAX_HISTORIES} separate histories.")

    histories = [join(parts) for parts in exports.values()]
    played = [history for history in histories if history.rows["plays"].any()]
    if not played:
        raise _no_plays(histories, passed_over)
    return played


def _cells(file: File, used: _Used) -> pd.DataFrame:
    """A column for each role, indexed by row number, without the empty rows."""
    times: list[str] = []
    # Everything but the time repeats, so each text is kept once and its rows hold a code.
    texts = {
        role: defaultdict[str, int](itertools.count().__next__) for role in file.columns if role != "time"
    }
    codes: dict[str, list[int]] = {role: [] for role in texts}
    for batch in file.batches:
        used.rows += len(batch[0])
        used.text += sum(len("".join(cells)) for cells in batch)
        if used.rows > limits.MAX_ROWS or used.text > limits.MAX_TEXT:
            raise BadFile(
                f"The history is longer than {limits.MAX_ROWS:,} ordinary rows. Upload it in parts."
            )
        for role, cells in zip(file.columns, batch, strict=True):
            if role == "time":
                times += map(str.strip, cells)
            else:
                codes[role] += map(texts[role].__getitem__, cells)
    table = pd.DataFrame({role: categories(list(map(str.strip, texts[role])), codes[role]) for role in texts})
    if "time" in file.columns:
        table["time"] = pd.Series(times, dtype=object)
    table.index += file.first_row
    return table[(table != "").any(axis=1)]


def _no_plays(histories: list[History], passed_over: list[NotAHistory]) -> BadFile:
    if histories:
        left_out = sum((Counter(history.left_out) for history in histories), Counter[str]())
        left_out["skipped"] = sum(int(history.rows["skips"].sum()) for history in histories)
        reasons = "; ".join(f"{reason}: {number:,}" for reason, number in (+left_out).items())
        return BadFile(
            f"The file has no music plays ({reasons or 'it has no rows'}). Upload the export that holds them."
        )
    if len({str(refusal) for refusal in passed_over}) == 1:
        return passed_over[0]
    return BadFile("The zip holds no listening history. Check that you asked the service for that.")
