import pytest

from nightmarket.tournaments.formats.game_key import GameKey, parse_game

KEY = GameKey(0, 2, 0, 1)


@pytest.mark.parametrize(
    ("written", "game"),
    [
        ("round1-deal0003-lineup1-rotation2", KEY),
        (" Round1-deal3-lineup1-rotation2: ", KEY),
        (f"out/{KEY}.json", KEY),
        ("7", 7),
        ("#1,200", 1200),
        ("１２", 12),
        *((bad, None) for bad in ("", "0", "-1", "1.5", "round1", "9" * 5000)),
    ],
)
def test_a_game_as_people_give_it(written, game):
    assert parse_game(written) == game
