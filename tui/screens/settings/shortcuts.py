"""The keys that lead to the settings, as screens show them."""

from nightmarket.tui.i18n.language import _, spoken
from nightmarket.tui.widgets.panels import KeyLabel


def settings_key() -> KeyLabel:
    return KeyLabel("F2", _("Settings"), "app.settings")


def language_key(is_ascii: bool) -> KeyLabel:
    """It names the other language in that language, for someone who cannot read this one."""
    chinese = "Chinese" if is_ascii else "中文"
    return KeyLabel("z", chinese if spoken() == "en" else "English", "app.other_language")
