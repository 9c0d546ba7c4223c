import pickle

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.errors import BadInput
from nightmarket.games.messages import Reason


class Fault(Reason):
    LATE = "was {ms:,} ms late"
    REPEATED = "{name} did it again: {last}"


NESTED = Fault.REPEATED(name="{name}", last=Fault.LATE(ms=1200))


def test_a_message_is_its_english_sentence_and_keeps_its_reason_in_an_error_and_in_another_process():
    assert NESTED == "{name} did it again: was 1,200 ms late"
    for copy in (str(BadInput(NESTED)), pickle.loads(pickle.dumps(NESTED))):
        assert (copy, copy.reason, copy.params["last"].reason) == (NESTED, Fault.REPEATED, Fault.LATE)


def test_a_message_is_read_back_from_its_data():
    data = msgpack.unpackb(msgpack.packb(NESTED.as_data()))
    assert data == {
        "reason": "repeated",
        "params": {"name": "{name}", "last": {"reason": "late", "params": {"ms": 1200}}},
    }
    assert Fault.read(data) == NESTED


@pytest.mark.parametrize(
    "data",
    [
        None,
        {"reason": "newer", "params": {}},
        {"reason": "late", "params": {}},
        {"reason": "late", "params": {"ms": "x"}},
    ],
)
def test_data_that_does_not_fit_gives_no_message(data):
    assert Fault.read(data) is None


@settings(derandomize=True, max_examples=200)
@given(
    st.recursive(
        st.none() | st.integers() | st.floats() | st.text(max_size=4),
        lambda inner: st.fixed_dictionaries(
            {
                "reason": st.sampled_from(["late", "repeated"]),
                "params": st.dictionaries(st.sampled_from(["ms", "name", "last"]), inner),
            }
        ),
    )
)
def test_any_data_gives_a_message_that_writes_the_same_or_none(data):
    message = Fault.read(data)
    assert message is None or Fault.read(message.as_data()) == message
