"""What must be true, and on show, at the smallest table."""

from collections import Counter, deque
from random import Random

import pytest
from textual.geometry import Region

from nightmarket.games.catalogue import house_pack, installed_games
from nightmarket.games.merchants.rules.arrange import best_faults
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games import table_parts
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.loading import make_board
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.draft import is_fake, is_tainted
from nightmarket.tui.games.merchants.drawing.cards import draw_product
from nightmarket.tui.games.merchants.drawing.sale_order import arranged
from nightmarket.tui.i18n.language import _, speak
from nightmarket.tui.screens.table.pacing import Pacer
from nightmarket.tui.theme.ascii import to_ascii
from nightmarket.tui.widgets.canvas import Canvas
from tests.tui.table_rig import NAMES, Dealer, rigged, seated, table_frame


@pytest.fixture(params=["en", "zh-TW"])
def _both_languages(request):
    speak(request.param)
    yield
    speak("en")


class Table:
    """A board and its pacer, with no screen."""

    def __init__(self, dealer):
        self.frames, self.board = deque(), make_board(dealer.start)
        self.pacer = Pacer(self.board, dealer.send, None, lambda: None, 0, False)
        self.pacer.resume()
        dealer.begin(self.frames.append)
        self.catch_up()

    def catch_up(self):
        while self.frames:
            self.pacer.receive(self.frames.popleft())

    def press(self, keys):
        for key in keys:
            action = self.board.prompt().action(key)
            action.change() if action.change else self.pacer.answer(action.moves)
            self.catch_up()

    def lines(self, focus="", is_ascii=False):
        canvas = Canvas(80, 20, is_ascii)
        self.board.draw(canvas, canvas.region, Scene(prompt=self.board.prompt(), focus=focus))
        return canvas.lines()


@pytest.mark.parametrize(("sets", "size"), [(1, 9), (2, 9), (3, 6), (4, 4), (5, 3)])
def test_the_cards_are_put_in_an_order_that_gives_the_chosen_faults(sets, size):
    rng = Random(sets)
    for _deal in range(8):
        letters = [rng.randrange(5) for _slot in range(size)]
        cards = [2 * rng.choice([letter, rng.randrange(6)]) + rng.randrange(2) for letter in letters * sets]
        line = [
            {"letter": "ABCDE"[letter], "card": "AaBbCcDdEeFf"[card], "owner": rng.randrange(3)}
            for letter, card in zip(letters * sets, cards, strict=True)
        ]
        for faults in best_faults(cards, letters)[::7]:
            moved = arranged(line, faults)
            each = [is_fake(slot) + is_tainted(slot["card"]) for slot in moved]
            assert tuple(sum(each[first : first + size]) for first in range(0, len(line), size)) == faults
            assert [slot["letter"] for slot in moved] == [slot["letter"] for slot in line]
            before, after = (Counter((slot["card"], slot["owner"]) for slot in way) for way in (line, moved))
            assert before == after
            assert arranged(moved, faults) == moved


def test_the_line_shows_the_row_in_focus_and_then_the_one_chosen():
    table = Table(Dealer(3, prepare=rigged("pepper-bun", "EABEEabe", ["red-envelope"])))
    table.press("12345678o")

    def tainted(focus):
        suits = [char for char in table.lines(focus)[7] if char in "♥♠"]
        return [suits[:4].count("♠"), suits[4:].count("♠")]

    rows = table.board.choices.shown_arrangements()
    assert [tainted(key) for key in rows] == list(rows.values()) == [[0, 3], [1, 2], [2, 1], [3, 0]]
    table.press("3")
    assert tainted("p") == [2, 1]


def test_an_owners_name_is_whole_or_left_to_the_number():
    table = Table(Dealer(3, prepare=rigged("mooncake", "A")))
    table.board.names[1:] = ["Boba", "Ginger"]
    for owners, names in (([0, 0, 0, 0, 1, 2], ["You", "Boba", "Ginger"]), ([2, 1, 2, 1, 2, 1], None)):
        table.board.view["line"] = [
            {"letter": letter, "card": letter, "owner": owner, "laid_by": owner, "face_up": True}
            for letter, owner in zip("DABCDE", owners, strict=True)
        ]
        shown = table.lines()[10][17:48].split()
        assert shown == names if names else set(shown) == {"Boba", "Ginger"}


@pytest.mark.usefixtures("_both_languages")
@pytest.mark.parametrize("game", installed_games())
def test_the_header_always_has_the_settings_and_a_goal(game):
    board = Table(Dealer(3, installed_games()[game].variants, game=game)).board
    hint, social = [("i", _("Hint"))], [("@", _("People")), ("/", _("Chat"))]
    lesson = _("Tutorial {number}/{steps}").format(number=23, steps=23)
    for keys, lead in (([], ""), (hint, ""), (social, ""), (social + hint, ""), ([], lesson)):
        for width in (80, 100):
            canvas = Canvas(width, 1)
            table_parts.draw_header(canvas, board, keys, lead)
            (line,) = canvas.lines()
            assert all(f"  {key} {label} " in line for key, label in [("F2", _("Settings")), ("?", _("Rules")), *keys])
            assert any(goal in line for goal in board.goals()[: 3 if keys == social + hint else 2]), line
    canvas = Canvas(140, 1)
    table_parts.draw_header(canvas, board, [])
    assert all(board.variant_name(variant) in canvas.lines()[0] for variant in installed_games()[game].variants)
    assert all(board.variant_name(variant) != variant for variant in installed_games()[game].variants)


async def test_a_chat_line_or_a_banner_leaves_the_way_to_the_keys():
    async with seated(Dealer()) as table:
        table.screen.receive(table_frame(4))
        table.screen.receive({"type": "chat", "name": "Mei", "text": "hello " * 30})
        top = table.text.splitlines()[0]
        assert top.startswith(" Mei: hello")
        assert top.endswith("F2 Settings  ? Keys ")
        table.screen.receive({"type": "reconnecting"})
        assert table.text.splitlines()[0].endswith("F2 Settings ")


@pytest.mark.usefixtures("_both_languages")
def test_every_bonus_says_when_it_is_earned():
    pack = house_pack("merchants")
    for product in (product for product in pack.products if product.effect):
        canvas, view = Canvas(17, 7), {"id": product.id, "recipe": product.recipe, "sets": 1, "price": product.price}
        draw_product(canvas, Region(0, 0, 17, 7), pack, view)
        wanted = _("If sold: {effect}").format(effect=card_text.product_effect(product))
        assert wanted.replace(" ", "") in "".join(line[1:-1] for line in canvas.lines()).replace(" ", "")


def test_ascii_keeps_a_circles_name_apart_from_its_shape():
    table = Table(Dealer(2, game="pawnshop"))
    table.board.teaches = False
    text = "\n".join(table.lines(is_ascii=True)[13:])
    assert "#1  a1(A) b1(O)" in to_ascii(text)
    assert "…" not in text


@pytest.mark.parametrize(("game", "key"), [("merchants", "1"), ("pawnshop", "5"), ("pawnshop", "")])
def test_a_draft_that_a_reconnection_drops_is_owned_up_to(game, key):
    dealer = Dealer(3, game=game)
    table = Table(dealer)
    table.press(key)
    table.pacer.interrupt()
    dealer.feed.start(NAMES[:3], 0)
    table.pacer.restart()
    table.pacer.receive(dealer.feed.update())
    assert ("were undone" in table.pacer.notice) == bool(key)


def test_a_new_screen_in_mid_turn_says_that_a_draft_is_not_kept():
    dealer = Dealer(3, game="pawnshop")
    first = Table(dealer)
    first.press("t")
    assert first.pacer.notice == ""
    dealer.feed.start(NAMES[:3], 0)
    assert "were undone" in Table(dealer).pacer.notice


def test_a_rival_called_you_is_told_from_the_player():
    board = Table(Dealer(3)).board
    board.names[1] = _("You")
    assert (board.who(0), board.who(1)) == (_("You"), f'"{_("You")}"')


def test_a_sale_of_several_sets_counts_the_faults_that_arranging_leaves():
    table = Table(Dealer(3, prepare=rigged("pepper-bun", "EABEEabe")))
    table.press("12345678")  # four land in wrong slots, but every letter is there, so only the three tainted count
    assert "Once arranged, the sets share 3 faults." in table.board.prompt().detail


def test_enter_plays_a_helpful_skill_on_oneself():
    dealer = Dealer(3, prepare=rigged("pudding", "aCDe", ["rush-order"]))
    state = dealer.match.state
    state.actor = state.supplier = 1
    state.skills[1] = state.skills[0].copy()
    feed = SeatFeed(dealer.match, "t", 1)
    board = make_board(feed.start(NAMES[:3], 0))
    pacer = Pacer(board, dealer.send, None, lambda: None, 0, False)
    pacer.resume()
    for frame in (feed.update(), feed.ask(1, None)):
        pacer.receive(frame)
    board.prompt().action("a").change()
    prompt = board.prompt()
    assert prompt.action(prompt.default).moves == ["skill rush-order 1"]
