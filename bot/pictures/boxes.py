"""Rectangles, and finding room for labels among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

STEP = 2  # between the positions that are tried
GROUP_GAP = 9


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)


def spread(wanted: Sequence[Box], area: Box, groups: Sequence[str] | None = None) -> list[Box]:
    """Each box in turn at the nearest free spot in the area. One with no room goes below the area.

    Boxes of different groups keep a little further apart.
    """
    placed: list[Box] = []
    for number, box in enumerate(wanted):
        centres = area.grown(-box.width / 2, -box.height / 2)
        below = max([area.bottom, *(other.bottom for other in placed)]) + box.height / 2
        xs = np.arange(centres.left, max(centres.left, centres.right) + 0.01, STEP)
        ys = np.append(np.arange(centres.top, centres.bottom + 0.01, STEP), below + GROUP_GAP + 0.01)
        costs = np.hypot(xs - box.x, ys[:, None] - box.y)
        costs[-1] += 1e6
        for earlier, other in enumerate(placed):
            gap = GROUP_GAP if groups and groups[earlier] != groups[number] else 0
            taken = other.grown(box.width / 2 + gap, box.height / 2 + gap)
            rows, columns = (ys > taken.top) & (ys < taken.bottom), (xs > taken.left) & (xs < taken.right)
            costs[np.ix_(rows, columns)] = np.inf
        row, column = divmod(int(costs.argmin()), len(xs))
        placed.append(Box.around(xs.item(column), ys.item(row), box.width, box.height))
    return placed


def flow(
    widths: Sequence[float], left: float, right: float, top: float, height: float, gap: float
) -> list[Box]:
    """Boxes set like words in a paragraph."""
    placed, x, y = [], left, top
    for width in widths:
        if x > left and x + width > right:
            x, y = left, y + height + gap
        placed.append(Box(x, y, x + width, y + height))
        x += width + gap
    return placed
