"""What the Pawnshop tutorial states is true of the position at which it is stated."""

import re

from nightmarket.games.catalogue import make_setup
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.tui.games.pawnshop.choices import CUSTOMER_KEYS, GOODS_KEYS
from nightmarket.tui.i18n.language import _, speak
from nightmarket.tui.screens.tutorial.script import load, messages
from tests.tui.screens.tutorial.test_tutorial import learning

# A price, a count, a quest, a circle or a clue's shape; and a letter that is a key.
FIGURE = re.compile(r"[a-d]?\d+|[▲●■◆△○□◇]")
KEY = re.compile(r"(?<=[Pp]ress )[a-z]\b|(?<=then )[a-z]\b|(?<=, )[b-z]\b")


class Position:
    def __init__(self, screen):
        self.choices, self.words = screen.board.choices, screen.board.words
        self.draft, self.view = self.choices.draft, self.choices.draft.view
        self.me, self.taro = self.view["seats"]
        self.coins, self.income = self.me["coins"], self.draft.state.shops[0].income
        self.circles = {key: circle for circle, key in self.choices.circles().items()}
        self.open_quests = [quest["number"] for quest in self.view["quests"] if quest["right"] is None]

    def key(self, card):
        return GOODS_KEYS[self.view["goods"].index(card)]

    def cost(self, card):
        return self.view["costs"][self.view["goods"].index(card)]

    def line(self, number):
        return self.words.line(self.words.quests[number])

    def lacks(self, number):
        return [circle for circle in self.line(number) if circle not in self.me["circles"]]

    def shape(self, circle, filled=False):
        return self.words.shape(self.words.colour_of[circle], filled)

    def clue_of(self, key):
        return self.words.shape(self.view["customers"][CUSTOMER_KEYS.index(key)]["colour"])

    def lengths(self, key):
        """Of the lines through the circle on that key."""
        return [len(line) for line in map(self.line, self.words.quests) if self.circles[key] in line]

    def claim(self):
        (move,) = (move for move in self.draft.legal if move.startswith("claim"))
        return int(move.split()[1])

    def spent(self):
        return sum(event["cost"] for event in self.draft.events if event["kind"] == "buy")

    def wanted(self):
        return {item for slot in self.draft.routes for item in self.view["customers"][slot]["wants"]}


def only_if(is_true, phrase):
    assert is_true, phrase
    return phrase


# By a step's title, the phrases that it must contain, worked out from its position.
FACTS = {
    "Welcome to the shop": lambda at: [f"has {LAST_MARKER} clues", f"start with ${at.coins}"],
    "Goods": lambda at: [f"from ${at.view['costs'][4]} on the left", only_if(at.view["costs"][0] == 0, "free")],
    "Buy something": lambda at: [f"Press {at.key('clock')} to buy the Clock", f"its key is {at.key('clock')}"],
    "Second thoughts": lambda at: [f"left you ${at.coins}", only_if("clock" not in at.wanted(), "wants a Clock")],
    "Buy a pair": lambda at: [f"far right pays ${at.view['payments'][0]}"],
    "Serve": lambda at: [
        f"You paid ${at.spent()}, and they pay ${at.view['payments'][0]}",
        only_if(at.draft.routes[0].moves == ("serve 1",), f"Press {CUSTOMER_KEYS[0]} to serve"),
    ],
    "Place your clue": lambda at: [
        f"A {at.words.shape(at.view['clue_colour'])} customer's clue goes on a {at.shape(at.circles['1'])} circle",
        only_if(at.lengths("1") == [2], "needs only two"),
        only_if(at.lengths("2") == [3, 3], f"{at.circles['2']}, on two lines of three"),
        only_if(at.lengths("3") == [4, 4], f"{at.circles['3']}, on two lines of four"),
    ],
    "End your turn": lambda at: [
        only_if(at.me["score"] == 1, f"A point, and ${at.coins - 5} of profit"),
        only_if(not at.draft.routes, "no other customer's pair is on sale"),
        "Press e to end",
    ],
    "A lean turn": lambda at: [
        only_if(at.taro["score"] == 1, "Taro made a sale"),
        only_if(not at.draft.routes, "No customer's pair is on sale"),
        f"take ${at.income}",
        f"gives up the ${at.income}",
    ],
    "Quests": lambda at: [
        f"#1 needs {at.me['circles'][0]}, which you have, and {at.lacks(1)[0]}, a {at.shape(at.lacks(1)[0])} circle"
    ],
    "Choose your customer": lambda at: [
        f"you have ${at.coins}",
        only_if(at.clue_of("g") == at.shape("b1", filled=True), "fits b1"),
        f"Look for {at.clue_of('g')}",
    ],
    "Finish the line": lambda at: [
        only_if(at.lacks(1) == [at.circles["1"]], "Complete quest #1"),
        only_if(at.lengths("2") == at.lengths("3") == [4], f"a line of four. {at.circles['1']}, next"),
    ],
    "Claim it": lambda at: [f"quest #{at.claim()} is kept", f"Press c to claim it for ${at.claim()}"],
    "A spirit": lambda at: [
        f"gives you ${at.income - 5} more",
        f"The Haggler costs ${at.cost('haggler')}",
        f"Press {at.key('haggler')} to buy it, z to play it, {at.key('mimic')} for the Mimic",
        f"Why pay ${at.cost('mimic')}?",
    ],
    "Sell again": lambda at: [
        only_if([slot for slot, route in at.draft.routes.items() if route.wilds] == [1], "would use your Mimic")
    ],
    "Think ahead": lambda at: [
        only_if("b1" in at.me["circles"], "down from b1"),
        only_if(len(at.lengths("1")) == 2, f"{at.circles['1']}, just under b1, is on two lines"),
    ],
    "What a turn": lambda at: [
        only_if([event["kind"] for event in at.draft.events].count("serve") == 2, "Two sales"),
        "Press e to end",
    ],
    "The score": lambda at: [
        f"you have {at.me['score_parts']['markers']} clues to Taro's {at.taro['score_parts']['markers']}",
        f"Taro leads {at.taro['score']} to {at.me['score']}",
        only_if(at.me["score_parts"]["markers"] == LAST_MARKER - 1, "Your next clue makes this the last round"),
    ],
    "The last sale": lambda at: [
        "Quests #{} and #{} are still open".format(*at.open_quests),
        only_if([len(at.lacks(number)) for number in at.open_quests].count(1) == 1, "only one more"),
        only_if(at.clue_of("d") == at.shape("b4", filled=True), f"A {at.clue_of('g')} clue finishes no line"),
        f"Quest #6 lacks only {' '.join(at.lacks(6))}, a {at.shape('b4')} circle",
    ],
    "The right circle": lambda at: [
        only_if(len(at.circles) == 2, f"Two {at.shape(at.circles['1'])} circles"),
        only_if(at.lacks(6) == [at.circles["2"]], "Complete quest #6"),
        only_if(at.circles["1"] == "a3", "After {}, quest #5 would still lack {}.".format(*at.lacks(5))),
    ],
    "Close the shop": lambda at: [
        f"Quest #{at.claim()} costs ${at.claim()} of your ${at.coins}, and scores {at.claim()} points",
        only_if(at.view["last_round"], "Taro gets one last turn"),
        "Press c to claim it, then e to end",
    ],
}


def test_it_plays_the_rules_of_the_game_that_follows():
    assert load("pawnshop").variants == make_setup("pawnshop").variants == ()


async def test_every_figure_and_key_that_a_step_states_is_true():
    async with learning("pawnshop") as pupil:
        screen, seen = pupil.screen, set()
        while (step := screen.step) is not None:
            if step.title not in seen:
                seen.add(step.title)
                reasons = [reason for table in (step.wrong, *step.after.values()) for reason in table.values()]
                said = unchecked = " ".join([step.text, step.task, *reasons])
                for phrase in FACTS.get(step.title, lambda at: [])(Position(screen)):
                    assert phrase in said, step.title
                    unchecked = unchecked.replace(phrase, "")
                assert FIGURE.findall(unchecked) + KEY.findall(unchecked) == [], step.title
                assert set(KEY.findall(step.task)) <= {key for keys in step.press for key in keys.split("|")}
            await pupil.press((screen.runner.right_keys() or ["enter"])[0])
        assert set(FACTS) <= seen


def test_the_chinese_states_the_same_figures():
    speak("zh-TW")
    try:
        for text in messages("pawnshop"):
            assert set(FIGURE.findall(_(text))) == set(FIGURE.findall(text)), text
    finally:
        speak("en")
