import json
from codecs import BOM_UTF8

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.net.protocol.frames import MAX_FRAME_BYTES, BadFrame
from nightmarket.net.protocol.framing import FRAMINGS

JSON = FRAMINGS["json"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e9, 1e9) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def read(framing, data, step=65536):
    unread, frames = bytearray(), []
    for at in range(0, len(data), step):
        unread += data[at : at + step]
        frames += iter(lambda unread=unread: framing.take(unread), None)
    assert not unread
    return frames


@pytest.mark.parametrize("name", FRAMINGS)
@settings(max_examples=30)
@given(values=st.lists(VALUES, max_size=3), step=st.integers(1, 50))
def test_frames_come_back_however_the_stream_is_cut(name, values, step):
    frames = [{"type": "move", "note": value} for value in values]
    assert read(FRAMINGS[name], b"".join(map(FRAMINGS[name].encode, frames)), step) == frames


@given(st.binary(max_size=30))
def test_any_line_is_a_frame_or_is_refused(data):
    try:
        frame = JSON.take(bytearray(b'{"type":' + data + b"}\n"))
    except BadFrame as refusal:
        assert refusal.code == "malformed"
    else:
        assert isinstance(frame["type"], str)


def test_what_is_sent_is_one_line_of_ascii():
    line = JSON.encode({"type": "start", "names": ["夜市\n\u2028🀄"]})
    assert line.isascii() and line.index(b"\n") == len(line) - 1


@pytest.mark.parametrize("step", [1, 1000])
def test_crlf_blank_lines_and_byte_order_marks_are_harmless(step):
    line = '{"type": "move", "note": "夜市"}'.encode()
    data = BOM_UTF8 + b"\r\n \n\t" + line + b" \r\n\r\n" + BOM_UTF8 + line + b"\n\n"
    assert read(JSON, data, step) == [{"type": "move", "note": "夜市"}] * 2


def test_a_whole_number_may_be_written_as_a_float():
    (frame,) = read(JSON, b'{"type": "move", "ask": 5.0, "other": [1e2, 0.5, 1e999]}\n')
    assert repr([frame["ask"], *frame["other"]]) == "[5, 100, 0.5, inf]"


def test_a_note_cut_in_the_middle_of_an_emoji_is_kept():
    (frame,) = read(JSON, rb'{"type": "move", "note": "\ud83c\udc04 \\ud83c \udc04 \uD83C"}' + b"\n")
    assert frame["note"] == "🀄 \\ud83c \ufffd \ufffd"


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (b"thinking", "malformed", "JSON object"),
        (b"[1]\n", "malformed", "JSON object"),
        (b'{"type": 1}\n', "malformed", "string `type`"),
        (b"{'type': 'hello'}\n", "malformed", "one whole JSON object"),
        (b'{"type": "a"}{"type": "b"}\n', "malformed", "one whole JSON object"),
        ('{"type": "夜市"}\n'.encode("big5"), "malformed", "UTF-8"),
        (b'{"type": "a", "b": ' + b"[" * 500_000 + b"\n", "too_deep", "nested"),
        (b'{"type": "' + b"a" * MAX_FRAME_BYTES, "too_large", "1,048,576"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_refused_with_its_cause(data, code, words):
    with pytest.raises(BadFrame, match=words) as refused:
        read(JSON, data)
    assert refused.value.code == code


def test_a_line_of_exactly_the_limit_is_taken():
    kind = "a" * (MAX_FRAME_BYTES - len('{"type":""}'))
    assert read(JSON, b'{"type":"%s"}\r\n' % kind.encode()) == [{"type": kind}]


def test_what_does_not_fit_goes_ahead_in_parts():
    frame = {"type": "ask", "legal": ["pass"], "events": [{"card": '夜"市'}] * 60_000}
    *parts, last = read(JSON, JSON.encode(frame))
    assert last == frame | {"events": []}
    assert last | json.loads("".join(part["data"] for part in parts)) == frame
