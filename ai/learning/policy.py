"""A policy written for the environments, as a bot. It needs NumPy alone."""

from __future__ import annotations

from random import Random
from typing import Any, ClassVar

from numpy.typing import NDArray

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.bots.context import BotContext
from nightmarket.ai.learning.encoder import ENV_VERSION, Choices
from nightmarket.ai.learning.table_encoding import TableEncoding
from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput


class PolicyBot(Bot):
    """Override `act`, and set `env_version`. If you override `start`, call this class's too."""

    env_version: ClassVar[int | None] = None
    """The `version` of the environment that the policy was made for. Without one, `act` gets only the mask."""

    # Mangled names meet no attribute of an author's.
    __context: BotContext | None = None

    def act(self, observation: dict[str, NDArray[Any]]) -> int:
        """Return an action that `observation["action_mask"]` allows. The features are `observation["observation"]`."""
        raise NotImplementedError(f"{type(self).__name__} needs an act(self, observation) method")

    def _join_game(self, context: BotContext) -> None:
        super()._join_game(context)
        self.__context = context

    def start(self, info: dict[str, Any]) -> None:
        if self.env_version not in (None, ENV_VERSION):
            raise self._outdated(f"was made for version {self.env_version!r} of the environment")
        self._encoding = TableEncoding(make_setup(info["game"], len(info["names"]), info["variants"], info["pack"]))
        self.__history = self._encoding.encoder.new_history(len(info["names"]))
        self.__events: list[dict[str, Any]] = []
        self.__noted = 0
        self.__any_deal = Random(0)  # what it deals is never read, and the bot's own luck is left alone
        self.feature_names, self.action_names = self._encoding.feature_names, self._encoding.action_names

    def observe(self, events: list[dict[str, Any]]) -> None:
        if self.__context is None:  # driven by hand
            self.__events += events

    def decide(self, view: Any, legal: list[str]) -> str:
        # The driver's own list is read, so that a subclass that overrides `observe` still gets the history of play.
        events = self.__events[self.__noted :] if self.__context is None else self.__context.events_after(self.__noted)
        for event in events:
            self.__history.note_event(event)
        self.__noted += len(events)
        state, choices = self._encoding.setup.sample(view, self.__any_deal), Choices()
        self._encoding.encoder.list_choices(state, view["seat"], choices)
        action = self._ask_policy(self._encoding.observe(state, view["seat"], self.__history, choices))
        if action not in choices.numbers:
            return f"action {action}, which is masked"
        return state.move_text(choices.moves[choices.find(action)])

    def _ask_policy(self, observation: dict[str, NDArray[Any]]) -> int:
        if self.env_version is not None:
            return int(self.act(observation))
        # It may have been trained on the first encoding, and would misread these features.
        try:
            return int(self.act({"action_mask": observation["action_mask"]}))
        except NotImplementedError:
            raise
        except Exception as error:
            raise self._outdated(
                f"sets no env_version, so it got only the action mask, and raised {error!r}"
            ) from error

    def _outdated(self, cause: str) -> BadInput:
        return BadInput(
            f"{type(self).__name__} {cause}. Version {ENV_VERSION} has other features and actions than version 0: "
            f"train the policy on it, and set env_version = {ENV_VERSION} in the class"
        )
