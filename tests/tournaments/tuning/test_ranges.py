import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.tuning.ranges import ChoiceRange, NumberRange, point_of, read_ranges, settings_at


def test_ranges_are_read_with_stray_spaces_and_in_any_order():
    assert read_ranges([" style = bold, shy ,", "greed= -1.5 .. 1e1", "on=true,false"]) == (
        NumberRange("greed", -1.5, 10.0),
        ChoiceRange("on", (True, False)),
        ChoiceRange("style", ("bold", "shy")),
    )


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ([], "give a --range"),
        (["greed"], "not a range"),
        (["greed=0-1"], "not a range"),
        (["=0..1"], "of its own"),
        (["a=0..1,b=0..1"], "of its own"),
        (["greed=1..0"], "must be lower"),
        (["greed=1..1"], "must be lower"),
        (["greed=0...1"], "two dots"),
        (["greed=0..nan"], "two numbers"),
        (["greed=0,5..1"], "two numbers"),
        (["greed=-1e308..1e308"], "must lie between"),
        (["greed=0..1", "Greed=0..2"], "given twice"),
        ([f"x{index}=0..1" for index in range(41)], "at most 40"),
        (["x=" + "a," * 1000], "1,000 characters"),
    ],
)
def test_a_bad_range_is_refused_with_its_cause(written, cause):
    with pytest.raises(BadInput, match=cause):
        read_ranges(written)


@settings(max_examples=50, derandomize=True)
@given(st.integers(-999, 999), st.integers(1, 999), st.lists(st.floats(-2, 3), min_size=5, max_size=5))
def test_every_point_gives_settings_within_the_ranges_which_lead_back_to_themselves(low, width, point):
    real = NumberRange("real", low / 7, (low + width) / 7)
    ranges = [real, NumberRange("whole", low, low + width, is_whole=True), ChoiceRange("style", ("a", "b", "c"))]
    found = settings_at(ranges, point)
    assert real.low <= found["real"] <= real.high
    assert type(found["whole"]) is int and low <= found["whole"] <= low + width
    assert settings_at(ranges, point_of(ranges, found)) == pytest.approx(found, abs=width / 7000)
