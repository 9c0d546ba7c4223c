from contextlib import closing

import pytest

from nightmarket.ai.merchants.levels import Easy
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.entrants.entrant_seat import EntrantSeat
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.run import referee
from nightmarket.tournaments.run.referee import Job, Referee


def play_deal(game, bots):
    entrants = tuple(Entrant(f"bot{number}", bot=bot) for number, bot in enumerate(bots))
    tournament = Tournament(name="test", game=game, players=len(bots), deals=1, seed=1, entrants=entrants)
    games = tuple(fixtures(tournament, Meeting(0, 0, 0, tuple(range(len(bots)))), ""))
    with closing(Referee()) as playing:
        return playing.play(Job(tournament, games))


def untimed(games):
    return [(game.record, [seat._replace(seconds=0, slowest=0) for seat in game.seats]) for game in games]


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_the_results_are_those_of_seats_that_build_views(game, monkeypatch):
    bots = ["steady", "easy", "normal", "random"]
    quick = play_deal(game, bots)
    assert not any(seat.trouble for each in quick for seat in each.seats)
    monkeypatch.setattr(referee, "BuiltinSeat", EntrantSeat)
    assert untimed(play_deal(game, bots)) == untimed(quick)


def test_an_illegal_action_is_never_played(monkeypatch):
    monkeypatch.setattr(Easy, "choose_action", lambda *_: 999)
    for game in play_deal("merchants", ["easy", "steady", "steady"]):
        (seat,) = (seat for seat in game.seats if seat.forfeit)
        assert seat.entrant == 0 and "action 999 is not legal" in seat.output
