from nightmarket.tui.widgets.canvas import cells


def test_a_joined_emoji_and_an_accented_letter_each_stay_in_one_cell():
    assert cells("👩\u200d💻e\u0300夜") == ("👩\u200d💻", "", "e\u0300", "夜", "")
