from collections import Counter

import pytest

from nightmarket.games.files.database import write_database
from nightmarket.tournaments.config.definition import FILL, Entrant, Tournament
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.store import TournamentStore
from nightmarket.tournaments.storage.unplayed import unplayed_rounds


def games(entrants, secret="s", remote=False, **settings):
    field = tuple(Entrant(f"e{n}", remote=remote and n == 0) for n in range(entrants))
    tournament = Tournament(name="t", game="merchants", players=4, entrants=field, **settings)
    with write_database(None, TOURNAMENT_DATABASE) as connection:
        store = TournamentStore(connection)
        store.set_facts(tournament=as_json(tournament), secret=secret)
        found = [game for unplayed in unplayed_rounds(tournament, store) for game in unplayed]
        assert len({game.key for game in found}) == len(found) == store.progress()[1]
    return found


def test_every_entrant_has_every_seat_equally_often_and_neighbours_change():
    found = games(6, deals=10)
    assert len(found) == 15 * 10 * 4
    assert set(Counter(place for game in found for place in enumerate(game.seats)).values()) == {100}
    assert len({game.seats for game in games(4, deals=60)}) == 24


def test_fill_takes_the_seats_left():
    assert {tuple(sorted(game.seats)) for game in games(2, deals=3)} == {(FILL, FILL, 0, 1)}


def test_without_a_seed_all_that_a_bot_is_sent_comes_from_the_secret():
    one, other = games(5, "one", deals=3), games(5, "other", deals=3)
    assert len({game.deal_seed for game in one + other}) == len({game.table for game in one + other}) == 120
    assert len({seed for game in one + other for seed in game.bot_seeds}) == 480


@pytest.mark.parametrize(("fresh_deals", "games_a_deal"), [(None, 1), (False, 4)])
def test_a_seed_repeats_a_run_and_games_share_a_deal_only_if_asked(fresh_deals, games_a_deal):
    found = games(5, deals=3, seed=1, fresh_deals=fresh_deals)
    assert set(Counter(game.deal_seed for game in found).values()) == {games_a_deal}
    assert len({game.table for game in found}) == 60
    assert len({seed for game in found for seed in game.bot_seeds}) == 240
    assert found == games(5, "other secret", deals=4, seed=1, fresh_deals=fresh_deals)[:60]
    others = games(5, deals=3, seed=2, fresh_deals=fresh_deals)
    assert not {game.deal_seed for game in found} & {game.deal_seed for game in others}


def test_fresh_deals_and_remote_tables_depend_on_the_secret():
    for settings in ({"fresh_deals": True, "seed": 1}, {"remote": True, "seed": 1, "fresh_deals": False}):
        one, other = games(4, "one", deals=2, **settings), games(4, "other", deals=2, **settings)
        assert len({game.deal_seed for game in one + other}) == 16
        assert [(game.table, game.bot_seeds) for game in one] == [(game.table, game.bot_seeds) for game in other]
