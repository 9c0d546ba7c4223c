"""One decision of a stored game: what the bot was told there, and what it did."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nightmarket.ai.bots.bot_settings import untyped_value
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.games.chance import ReplayChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.games.move_words import move_words_for
from nightmarket.games.records import split_move
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tournaments.entrants.note_keeper import settling_move
from nightmarket.tournaments.storage.notes import Note, notes_of_game
from nightmarket.tournaments.storage.results import unpack_record
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.storage.unplayed import find_fixture
from nightmarket.tournaments.tools.logs import find_entrant, find_game, note_lines


class StoredMove:
    """A game's move, counted from 1 as in the record, and the seat that it is seen from."""

    def __init__(self, database: Path, game: str, move: int, entrant: str | None = None) -> None:
        with open_to_read(database) as store:
            tournament = self._tournament = store.tournament()
            stored = store.game(find_game(store, game))
            entrants = tuple(seat.entrant for seat in stored.seats)
            self._fixture = find_fixture(store, stored.key)._replace(seats=entrants)
        self._setup = tournament.setup()  # which refuses another version of the rules
        self._names, self._names_for_bots = tournament.names(entrants), tournament.names_for_bots(entrants)
        self.record: dict[str, Any] = unpack_record(stored.record) | {"names": self._names}
        self.notes = notes_of_game(stored.seats)
        self._moves: list[str] = self.record["moves"]
        if not 1 <= move <= len(self._moves):
            raise BadInput(f"{stored.key} has no move {move}; its moves count from 1 to {len(self._moves)}")
        self.move = move
        mover = split_move(self._moves[move - 1])[0]
        wanted = entrants[mover] if entrant is None else find_entrant(tournament, entrant, entrants)
        if wanted not in entrants:
            raise BadInput(f"{stored.key} was played by {', '.join(self._names)}; give one of them as --entrant")
        self.seat = mover if entrants[mover] == wanted else entrants.index(wanted)

    def as_json(self) -> dict[str, Any]:
        match, is_void = self._when_asked()
        feed, note = SeatFeed(match, self._fixture.table, self.seat), self._note()
        start, ask = feed.start(self._names_for_bots, self._fixture.bot_seeds[self.seat]), feed.ask(0, None)
        if (settings := self._settings()) is not None:
            start["settings"] = settings
        return {
            "id": str(self._fixture.key),
            "move": self.move,
            "seat": self.seat,
            "entrant": self._names[self.seat],
            "played": note.answer if is_void else split_move(self._moves[self.move - 1])[1],
            "void": is_void,
            "fault": note.fault,
            "illegal": note.answer if note.fault == "illegal" else None,
            "note": note.text or None,
            "output": note.output or None,
            "legal": ask["legal"],
            "view": ask["view"],
            "events": ask["events"],
            "start": start,
        }

    def lines(self) -> Iterator[str]:
        """For a reader who has no terminal."""
        words = move_words_for(self._setup)
        yield f"{self._fixture.key}, move {self.move}: {self._names[self.seat]} in seat {self.seat + 1}"
        try:
            decision = self.as_json()
        except BadInput as not_asked:  # the viewer shows any move from any seat, and a report's commands count on that
            yield f"  No decision: {not_asked}"
            return
        yield f"  Legal: {', '.join(decision['legal'])}"
        if not decision["void"]:
            yield f"  Played: {words.shown(decision['played'], self._names)}"
        elif self._note().answer is None:
            yield "  Its answer came to nothing: an earlier seat's settled the window."
        yield from note_lines(self._note())

    def _note(self) -> Note:
        own = (note for note in self.notes if (note.move, note.seat) == (self.move, self.seat))
        return next(own, Note(self.move))

    def _settings(self) -> object:
        """A command's, which arrive in `start`. Its folder is not read, since that may have gone."""
        bot = self._tournament.entrant(self._fixture.seats[self.seat]).bot
        if bot is None or is_builtin(bot) or (spec := parse_bot(bot)).is_file:
            return None
        return {key: untyped_value(text) for key, text in spec.settings.items()}

    def _when_asked(self) -> tuple[Match, bool]:
        """The game as it stood, and whether the answer was void. A window asks all its seats before any move."""
        match = Match(self._setup, ReplayChance(self.record["chance"]))
        own_moves = []
        while asked := match.state.asked():
            made = len(match.moves)
            if self.seat in asked:
                number, is_void = settling_move(self._moves, made, self.seat)
                if number == self.move:
                    return match, is_void
                own_moves.append(number)
            for entry in self._moves[made : settling_move(self._moves, made, asked[-1])[0]]:
                match.play(*split_move(entry))
        nearest = [n for n in own_moves if n < self.move][-1:] + [n for n in own_moves if n > self.move][:1]
        offer = f"; try --move {' or '.join(map(str, nearest))}" if nearest else ""
        mover = self._names[split_move(self._moves[self.move - 1])[0]]
        raise BadInput(f"move {self.move} is {mover}'s, and {self._names[self.seat]} was not asked there{offer}")
