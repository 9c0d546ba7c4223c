"""The opponents that people choose from: easy, normal and hard, each with a temper that goes with its name."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.bot import Bot

TRUSTING, SUSPICIOUS, RECKLESS = "trusting", "suspicious", "reckless"
NAMES = {
    TRUSTING: ["Mochi", "Tofu", "Lychee"],
    SUSPICIOUS: ["Ginger", "Sesame", "Guava"],
    RECKLESS: ["Boba", "Mango", "Taro"],
}


class TemperamentBot(Bot):
    """Its temper goes with its name in `NAMES`. Under any other name, as in a tournament, it draws one each game."""

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        name = info["names"][info["seat"]]
        self.temper = next((temper for temper, names in NAMES.items() if name in names), None) or self.rng.choice(
            [*NAMES]
        )
