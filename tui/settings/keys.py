"""The keys that lead to the settings, as screens show them."""

from nightmarket.tui.language import _, spoken
from nightmarket.tui.shell.keys import Key


def settings_key() -> Key:
    return Key("F2", _("Settings"), "app.settings")


def language_key() -> Key:
    """It names the other language in that language, for someone who cannot read this one."""
    return Key("z", "中文" if spoken() == "en" else "English", "app.other_language")
