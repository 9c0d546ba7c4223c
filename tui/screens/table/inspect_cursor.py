"""Looking around by keyboard: a cursor that visits everything that explains itself to the mouse."""

from __future__ import annotations

from collections.abc import Sequence

from textual.geometry import Region

from nightmarket.tui.widgets.canvas import Canvas, Hotspot

TABS = {"tab": 1, "shift+tab": -1}
ARROWS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}


class InspectCursor:
    def __init__(self) -> None:
        self._spots: list[Hotspot] = []
        self._at: Region | None = None

    @property
    def is_on(self) -> bool:
        return self._at is not None

    @property
    def spot(self) -> Hotspot | None:
        """What is under the cursor or, if the table has changed, nearest to it."""
        at = self._at
        return None if at is None else min(self._spots, key=lambda spot: _apart(spot.region, at), default=None)

    def survey(self, spots: Sequence[Hotspot]) -> None:
        """Take the spots of the board as just drawn."""
        explained = {spot.region: spot for spot in spots if spot.hint}
        self._spots = sorted(explained.values(), key=lambda spot: (spot.region.y, spot.region.x))

    def stop(self) -> None:
        self._at = None

    def move(self, key: str, focus: str) -> None:
        """The first key puts the cursor on the choice in `focus`, or else on the first thing."""
        spots, here = self._spots, self.spot
        if not spots:
            return
        if here is None:
            there = next((spot for spot in spots if focus and spot.key == focus), spots[0])
        elif key in TABS:
            there = spots[(spots.index(here) + TABS[key]) % len(spots)]
        else:
            there = self._towards(here, *ARROWS[key])
        self._at = there.region

    def draw(self, canvas: Canvas) -> None:
        if spot := self.spot:
            at, pen = spot.region, "bold night on gold"
            y = at.y + (at.height - 1) // 2
            canvas.text(max(0, at.x - 1), y, "▶", pen)
            canvas.text(min(canvas.region.right - 1, at.right), y, "◀", pen)

    def _towards(self, here: Hotspot, across: int, down: int) -> Hotspot:
        """Sideways goes along the row and then on to the next, as text does, so arrows alone reach everything."""
        spots, at = self._spots, here.region
        if across:
            return spots[(spots.index(here) + across) % len(spots)]

        def gap(other: Region) -> int:
            return other.y - at.bottom if down > 0 else at.y - other.bottom

        def distance(spot: Hotspot) -> tuple[int, float]:
            aside = max(0, spot.region.x - at.right + 1, at.x - spot.region.right + 1)
            return 3 * gap(spot.region) + aside, _apart(spot.region, at)

        return min((spot for spot in spots if gap(spot.region) >= 0), key=distance, default=here)


def _apart(one: Region, other: Region) -> float:
    (x, y), (other_x, other_y) = one.center, other.center
    return abs(x - other_x) + 2 * abs(y - other_y)
