import pytest

from nightmarket.tui.i18n import language


@pytest.mark.parametrize(
    ("spoken", "names", "shown"),
    [
        ("zh-TW", {"en": "Flour", "zh": "麵粉"}, "麵粉"),
        ("zh-TW", {"zh-CN": "面粉", "zh-TW": "麵粉"}, "麵粉"),
        ("zh-TW", {"fr": "Farine", "en": "Flour"}, "Flour"),
        ("en", {"zh-TW": "麵粉", "en-GB": "Flour"}, "Flour"),
        ("en", {"zh-TW": "麵粉"}, "麵粉"),
    ],
)
def test_a_name_is_shown_in_the_nearest_language(monkeypatch, spoken, names, shown):
    monkeypatch.setattr(language, "_spoken", spoken)
    assert language.named(names) == shown
