import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from nightmarket.tui.apps.keystrokes import MOST_CHARACTERS, PASTE_PAUSE_SECONDS, KeystrokeReader

START, END = "\x1b[200~", "\x1b[201~"
MOMENT, PAUSE = 0.05, PASTE_PAUSE_SECONDS


def messages(*arrivals):
    """Each arrival is a packet, or some seconds with none."""
    reader = KeystrokeReader()
    for each in arrivals:
        each = each.encode() if isinstance(each, str) else each
        yield from reader.feed(each) if isinstance(each, bytes) else reader.idle(each)


def read(*arrivals):
    def named(message):
        if isinstance(message, events.Key):
            return message.character if message.is_printable else message.key
        return ("paste", message.text) if isinstance(message, events.Paste) else type(message).__name__

    return [named(message) for message in messages(*arrivals)]


def bytewise(text):
    return [bytes([byte]) for byte in text.encode()]


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("q小\r\x03", ["q", "小", "enter", "ctrl+c"]),
        ("\x1b[A\x1bOP\x1b[1;5C\x1b[3~\x1b[Z", ["up", "f1", "ctrl+right", "delete", "shift+tab"]),
        ("\x1b\x1bq\x1b", ["escape", "escape", "q", "escape"]),
        ("\x1b[<0;12;3M\x1b[O\x1b[?2026;2$y", ["MouseDown", "AppBlur", "TerminalSupportsSynchronizedOutput"]),
        ("\x1b[[A\x1b[[B\x1b[[C\x1b[[D\x1b[[E\x1b[17~\x1b[24~", ["f1", "f2", "f3", "f4", "f5", "f6", "f12"]),
        ("\x1b[32~", ["f18"]),
        ("\x1b[3$q\x1b[5^", ["shift+delete", "q", "ctrl+pageup"]),
        ("\x1bb\x1bf\x1bOq", ["ctrl+left", "ctrl+right", "1"]),
        ("\x1b[32;;20170:22825:26202:19978:20358u", list("今天晚上來")),
        (f"\x1b[0;;{':'.join(['20170'] * 100)}u", ["今"] * 100),
        ("\x1b[97;2;65u\x1b[99;5u\x1b[27u\x1b[13;;13u\x1b[57414u", ["A", "ctrl+c", "escape", "enter", "enter"]),
    ],
)
def test_keys_are_the_same_whole_and_split(sent, keys):
    assert read(sent, MOMENT) == read(*bytewise(sent), MOMENT) == keys


@pytest.mark.parametrize(
    "sent",
    [
        *(f"\x1b[{key};65u".encode() for key in (57358, 57359, 57360, 57441, 57442, 57453, 57428)),  # Caps Lock and kin
        b"\x1b[0;;27:55296:9999999u",
        b"\x1b[99999999u",
        b"\x1b[48;0;0;0;0t",
        b"\x1b[113~",
        b"\x1b[1;2q",
        b"\x1b[M q\xe5",
        b"\xff\xe5",
        END.encode(),
    ],
)
def test_what_is_no_key_types_nothing(sent):
    assert read(sent, MOMENT, "a") == ["a"]


def test_an_endless_sequence_types_nothing():
    assert read("\x1b[", *["1;" * 2000] * 5, "ua") == ["a"]


PIECES = [
    b"\x1b",
    b"[",
    b"O",
    b"48;0;0;0;0",
    b"t",
    b"u",
    b"~",
    b"9999999",
    b";",
    b"<0;1;1",
    b"M",
    b"\xff",
    b"\xe5",
    b"A",
]
PACKETS = st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(b"".join) | st.just(MOMENT), max_size=8)


@given(PACKETS)
def test_no_split_or_splice_resizes_or_fails(packets):
    assert all(isinstance(each, events.InputEvent | events.AppBlur) for each in messages(*packets))


@given(PACKETS)
def test_nothing_in_a_paste_is_a_key(packets):
    *pasted, last = read(START, *packets, END, "a")
    assert all(each[0] == "paste" for each in pasted)
    assert last == "a"


def test_a_paste_is_one_line_of_text_wherever_it_is_split():
    sent = f"{START}quickly\r\x1b[31m小明\x1b[0m\x03\tq\r{END}a".encode()
    for cut in range(1, len(sent)):
        found = read(sent[:cut], MOMENT, sent[cut:])
        assert found[cut == 1 :] == [("paste", "quickly 小明 q"), "a"]  # an ESC that comes alone is the key


def test_a_long_paste_is_cut():
    assert read(START, *["q" * 4000] * 100, END, "a") == [("paste", "q" * MOST_CHARACTERS), "a"]


def test_a_paste_that_is_held_up_stays_text():
    assert read(START + "so", PAUSE, "quickly", PAUSE, END, "a") == [("paste", "so"), ("paste", "quickly"), "a"]


@pytest.mark.parametrize(("sent", "key"), [("\x03", "ctrl+c"), ("\x1b", "escape"), ("\x1b[A", "up")])
def test_a_key_after_a_pause_ends_a_paste_that_was_never_closed(sent, key):
    assert read(START + "quickly", PAUSE, sent, MOMENT, "ab") == [("paste", "quickly"), key, "a", "b"]


@pytest.mark.parametrize("emoji", ["👨\u200d👩\u200d👧", "\U0001fae8"])
def test_a_typed_emoji_reaches_a_field_whole(emoji):
    first, *rest = messages(f"{emoji}夜\r")
    assert (first.text if isinstance(first, events.Paste) else first.is_printable and first.character) == emoji
    assert [message.key for message in rest] == ["夜", "enter"]
