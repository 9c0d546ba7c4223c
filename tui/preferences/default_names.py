"""The name of a player who has chosen none. A login name would tell strangers too much, and is often `root`."""

import secrets

from nightmarket.tui.i18n.language import N_

# Animals, since the built-in bots are named after snacks.
NICKNAMES = (
    N_("Otter"),
    N_("Pangolin"),
    N_("Magpie"),
    N_("Muntjac"),
    N_("Black Bear"),
    N_("Leopard Cat"),
    N_("Sika Deer"),
    N_("Firefly"),
    N_("Tree Frog"),
    N_("Barbet"),
    N_("Egret"),
    N_("Dolphin"),
    N_("Sea Turtle"),
    N_("Squirrel"),
    N_("Owl"),
    N_("Swallow"),
    N_("Butterfly"),
    N_("Dragonfly"),
    N_("Kingfisher"),
    N_("Spoonbill"),
    N_("Penguin"),
    N_("Capybara"),
    N_("Hedgehog"),
    N_("Rabbit"),
    N_("Koala"),
    N_("Alpaca"),
    N_("Seahorse"),
    N_("Starfish"),
    N_("Whale"),
    N_("Sparrow"),
    N_("Goldfish"),
    N_("Red Panda"),
)


def draw_nickname() -> str:
    """In English. Pass it to `_` to have it in the player's language."""
    return secrets.choice(NICKNAMES)
