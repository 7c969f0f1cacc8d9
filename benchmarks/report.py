"""Rows of results, as Markdown."""

import math


def duration(seconds):
    if not math.isfinite(seconds):
        return "never"
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    value = seconds * factor
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def megabytes(size):
    return f"{size / 1e6:,.0f} MB"


def row(work, ours, peer="", target="", met=None):
    result = "" if met is None else "met" if met else "**missed**"
    return {"Work": work, "Ours": ours, "Peer": peer, "Target": target, "Result": result}


def under(work, value, limit, show=duration):
    return row(work, show(value), "", f"under {show(limit)}", value < limit)


def faster(work, ours, peer_name, theirs, factor):
    peer = f"{peer_name}: {duration(theirs)} ({theirs / ours:.1f}x ours)"
    return row(work, duration(ours), peer, f"{factor}x faster", ours * factor <= theirs)


def table(rows):
    lines = [rows[0].keys(), ["---"] * len(rows[0]), *(each.values() for each in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
