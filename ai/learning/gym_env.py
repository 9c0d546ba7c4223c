"""One seat of a game as a Gymnasium environment, with bots in the other seats."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.learning.encoded_games import EncodedGame, next_seed
from nightmarket.ai.learning.encoder import ENV_VERSION
from nightmarket.ai.learning.rendering import render
from nightmarket.ai.learning.table_encoding import (
    RENDER_MODES,
    TableEncoding,
    checked_render_mode,
    make_encoding,
    seeds_from,
)
from nightmarket.games.base import not_legal
from nightmarket.games.chance import QuickChance
from nightmarket.games.errors import BadInput, IllegalMove
from nightmarket.games.match import Match
from nightmarket.games.new_game import PackArgument
from nightmarket.net.protocol.game_frames import SeatFeed

try:
    import gymnasium
    from gymnasium.envs.registration import EnvSpec
except ModuleNotFoundError as missing:
    raise ImportError("this environment needs the rl extra: in a clone, run pip install '.[rl]'") from missing

Observation = NDArray[np.float32]


def make_gym_env(
    game: str,
    players: int | None = None,
    opponents: str | Sequence[str] = "steady",
    variants: Iterable[str] = (),
    pack: PackArgument = None,
    seat: int | None = None,
    render_mode: str | None = None,
) -> GymEnv:
    """`opponents` is one BOT, or one for each other seat from the learner's left. `seat` is by default drawn by lot."""
    encoding = make_encoding(game, players, variants, pack)
    others = encoding.setup.players - 1
    bots = [opponents] * others if isinstance(opponents, str) else list(opponents)
    if len(bots) != others:
        raise BadInput(f"opponents must be one bot, or a list of {others}, not of {len(bots)}")
    if seat is not None and seat not in range(others + 1):
        raise BadInput(f"seat must be from 0 to {others}, or None to draw it for each game, not {seat!r}")
    env = GymEnv(encoding, bots, seat, render_mode)
    setup = encoding.setup
    arguments = {"game": game, "players": setup.players, "variants": setup.variants, "pack": pack, "seat": seat}
    env.spec = EnvSpec(
        encoding.name.replace("_v", "-v"),
        f"{__name__}:make_gym_env",
        kwargs=arguments | {"opponents": bots, "render_mode": render_mode},
    )
    return env


class GymEnv(gymnasium.Env):  # type: ignore[misc]
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012
    version = ENV_VERSION

    def __init__(
        self, encoding: TableEncoding, opponents: list[str], seat: int | None, render_mode: str | None
    ) -> None:
        self.feature_names, self.action_names = encoding.feature_names, encoding.action_names
        self.observation_space = gymnasium.spaces.Box(0, 1, (len(self.feature_names),), np.float32)
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.render_mode = checked_render_mode(render_mode)
        self._encoding, self._fixed_seat = encoding, seat
        self._opponents, self._folder = opponents, Path.cwd()
        self._factories = [load_bot(bot, self._folder) for bot in opponents]
        self._seeds = seeds_from(None)
        self._game: EncodedGame | None = None

    def __getstate__(self) -> dict[str, Any]:
        game = self._game
        unsaved = {"_factories": None, "_bots": None}
        return vars(self) | unsaved | {"_game": None if game is None else (game.seed, game.moves)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The opponents are asked everything again, so that they remember what the first ones did."""
        self.__dict__.update(state)
        self._factories = [load_bot(bot, self._folder) for bot in self._opponents]
        if state["_game"] is not None:
            seed, moves = state["_game"]
            game = self._deal(seed)
            for move in moves:
                if game.state.actor != self.seat:
                    self._ask_opponent(game)
                game.play(move)

    def _deal(self, seed: int) -> EncodedGame:
        setup, lots = self._encoding.setup, Random(seed)
        match = Match(setup, QuickChance(seed))
        self.seat = lots.randrange(setup.players) if self._fixed_seat is None else int(self._fixed_seat)
        self._bots: dict[int, tuple[SeatFeed, BotDriver]] = {}
        names = [f"seat_{seat}" for seat in range(setup.players)]
        for step, factory in enumerate(self._factories, 1):
            feed = SeatFeed(match, "1", seat := (self.seat + step) % setup.players)
            self._bots[seat] = feed, BotDriver(factory, feed.start(names, lots.getrandbits(32)))
        self._game = EncodedGame(self._encoding.encoder, match.state, seed)
        return self._game

    def _ask_opponent(self, game: EncodedGame) -> int:
        feed, driver = self._bots[game.state.actor]
        return _move_named(game, driver.answer(feed.ask(len(game.moves), None)))

    def _play_to_next_choice(self, game: EncodedGame) -> None:
        while not game.state.is_over():
            if game.state.actor != self.seat:
                game.play(self._ask_opponent(game))
            elif game.is_forced():
                game.play(game.choices.moves[0])
            else:
                return
        for feed, driver in self._bots.values():
            driver.finish(feed.result(game.state.places()))

    def _dealt_game(self) -> EncodedGame:
        if self._game is None:
            raise IllegalMove("no game has been dealt; call reset() first")
        return self._game

    def _observe(self, game: EncodedGame) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._encoding.observe(game.state, self.seat, game.history, game.choices)["observation"]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._seeds = seeds_from(seed)
        while True:
            self._play_to_next_choice(game := self._deal(next_seed(self._seeds)))
            if not game.state.is_over():
                return self._observe(game), {"seat": self.seat}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action plays the game's default move, as in a tournament, since Gymnasium's tools ignore masks."""
        game = self._dealt_game()
        if game.state.is_over():
            raise IllegalMove("the game is over; call reset()")
        info: dict[str, Any] = {"seat": self.seat, "was_masked": int(action) not in game.choices.numbers}
        if info["was_masked"]:
            game.play(_move_named(game, game.state.default_move(self.seat)))
        else:
            game.choose(int(action))
        self._play_to_next_choice(game)
        if not game.state.is_over():
            return self._observe(game), 0.0, False, False, info
        info["place"] = game.state.places()[self.seat]
        return self._observe(game), game.rewards()[self.seat], True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        mask = np.zeros(len(self.action_names), np.bool_)
        mask[self._dealt_game().choices.numbers] = True
        return mask

    def render(self) -> str | None:
        return render(self._dealt_game(), self.render_mode)


def _move_named(game: EncodedGame, text: str) -> int:
    moves = game.state.actions()
    legal = game.state.move_texts(moves)
    if text not in legal:
        raise IllegalMove(f"the opponent in seat_{game.state.actor} failed: {not_legal(text, legal)}")
    return moves[legal.index(text)]
