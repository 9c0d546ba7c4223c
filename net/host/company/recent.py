"""Who was here lately and how the last games ended, for the people in the lobby."""

from __future__ import annotations

import time

from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.storage.lobby_history import (
    PastVisit,
    PublicResult,
    last_result,
    last_visits,
    note_leaving,
    recent_results,
)
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.protocol.company_frames import RecentFrame

MOST_SHOWN = 8
MOST_VISITS_KEPT = 50  # some are here again, and some are muted
LATELY_SECONDS = 30 * 24 * 3600


class RecentActivity:
    """Each person gets a frame of their own, since each has their own mutes."""

    def __init__(self, store: HostStore, players: Players) -> None:
        self._store = store
        self._players = players
        self._visits = last_visits(store, MOST_VISITS_KEPT)  # the latest first
        self._results: list[PublicResult] = []
        self._last_result: object = None
        self._watchers: dict[Player, RecentFrame] = {}  # with what each was last sent
        self._has_changed = False

    def show(self, player: Player, watch: bool) -> None:
        self._watchers.pop(player, None)
        if watch:
            self._read_results()
            self._watchers[player] = self._frame_for(player)
            player.send(self._watchers[player])

    def changed(self) -> None:
        self._has_changed = True

    def dropped(self, player: Player) -> None:
        self._watchers.pop(player, None)
        if player.kind == "human" and not player.guest:
            visit = PastVisit(player.id, player.name, time.time())
            self._visits = [visit, *(each for each in self._visits if each.player != player.id)][:MOST_VISITS_KEPT]
            self._store.try_to_write(lambda db: note_leaving(db, visit))
            self.changed()

    def keep_up(self) -> None:
        if not self._watchers:
            return
        self._read_results()
        has_changed, self._has_changed = self._has_changed, False
        for player, sent in self._watchers.items() if has_changed else ():
            if (frame := self._frame_for(player)) != sent:
                self._watchers[player] = frame
                player.send(frame)

    def _read_results(self) -> None:
        if (last := last_result(self._store)) != self._last_result:
            self._last_result, self._results = last, recent_results(self._store)
            self.changed()

    def _is_here(self, number: int) -> bool:
        return number in self._players.present and self._players.present[number].session is not None

    def _frame_for(self, player: Player) -> RecentFrame:
        since, muted = time.time() - LATELY_SECONDS, player.muted.keys()
        visits = [each for each in self._visits if each.at > since and each.player not in muted]
        visits = [each for each in visits if not self._is_here(each.player)]
        results = [each for each in self._results if each.ended > since and muted.isdisjoint(each.player_ids)]
        return {
            "type": "recent",
            "people": [{"name": visit.name, "at": visit.at} for visit in visits[:MOST_SHOWN]],
            "results": [result.summary() for result in results[:MOST_SHOWN]],
        }
