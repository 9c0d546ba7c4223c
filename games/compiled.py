"""Whether the rules are running compiled."""

from nightmarket.games import base

ENGINE = "plain Python" if base.__file__.endswith(".py") else "compiled"
