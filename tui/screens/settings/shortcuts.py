"""The keys that lead to the settings, as screens show them."""

from nightmarket.tui.i18n.language import _, spoken
from nightmarket.tui.widgets.keys import Key


def settings_key() -> Key:
    return Key("F2", _("Settings"), "app.settings")


def language_key(is_ascii: bool) -> Key:
    """It names the other language in that language, for someone who cannot read this one."""
    chinese = "Chinese" if is_ascii else "中文"
    return Key("z", chinese if spoken() == "en" else "English", "app.other_language")
