"""Each game's page for bot authors names every key, event and move."""

import json
import re
from pathlib import Path

import pytest

from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.games.records import replay
from tests.games.suite import finished

ROOT = Path(__file__).parents[2]


def keys_in(data):
    if isinstance(data, dict):
        return set(data).union(*map(keys_in, data.values()))
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


@pytest.mark.parametrize("game", installed_games())
def test_every_view_key_event_and_move_is_documented(game):
    page = (ROOT / f"docs/bots/{game}-view.md").read_text(encoding="utf-8")
    view_keys, events, verbs = set(), {}, set()
    matches = [replay(json.loads(path.read_text())) for path in (ROOT / "tests/records").glob(f"{game}-*.json")]
    if game == "pawnshop":  # the house cards do not give every kind of event
        club = make_setup(game, 3, ["advanced"], load_pack(ROOT / "examples/packs/club-pawnshop.toml").content)
        matches += [finished(club, seed) for seed in range(6)]
    else:
        club = make_setup(game, 4, [], load_pack(ROOT / "examples/packs/club-merchants.toml").content)
        matches += [finished(club, seed) for seed in range(12)]
    for match in matches:
        view = match.state.view(0)
        view_keys |= (
            keys_in(view | {"discards": list(view["discards"])})
            - set(match.setup.pack.card_names)
            - set(getattr(match.setup.pack, "skill_names", ()))
        )
        verbs |= {move.split()[1] for move in match.moves}
        for event in match.log.with_secrets():
            events.setdefault(event["kind"], set()).update(event.keys() - {"kind", "n"})

    def documented(heading):
        section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        return dict(re.findall(r"^\| `([\w.]+)[^|]*\|(.*)", section, re.MULTILINE))

    assert view_keys == set(documented("The view"))
    assert verbs == set(documented("Moves"))
    source = "".join(path.read_text() for path in (ROOT / "games" / game).rglob("*.py"))
    rows = documented("Events")
    assert set(rows) == set(events) == set(re.findall(r'"kind": "(\w+)"', source))
    for kind, keys in events.items():
        assert set(re.findall(r"`(\w+)`", rows[kind].split("|")[0])) == keys, kind
