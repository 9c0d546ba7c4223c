"""What each step of the Merchants tutorial says is true of the position that it is shown in."""

from nightmarket.tui.games.merchants.draft import is_fake, wanted_letters
from nightmarket.tui.screens.tutorial.script import load
from tests.tui.screens.tutorial.test_tutorial import learning

# By title: some of the step's words, and the facts that they state.
CLAIMS = {
    "Welcome to the market": ("$15. The first to reach $40", {"cash": [15, 15, 15], "goal": 40}),
    "The product": ("$6 a set for this Pudding", {"product": "pudding", "price": 6}),
    "Lay true cards": ("D, then C", {"slots": "DC?DC?DC?", "hand": "bCDe"}),
    "Challenged!": ("Boba paid you $4", {"cash": [19, 11, 15], "line": "DC", "fakes": 0}),
    "A ? takes any letter": ("Pick your B", {"slots": "DC?DC?DC?", "line": "DC", "hand": "be"}),
    "Bluff": ("sell now, for only $6", {"slots": "DCBDCBDCB", "line": "DCB", "price": 6}),
    "Your call": ("Boba claims a C", {"supplier": 1, "line": "DCBDC", "fakes": 1}),
    "Ginger sells": ("$4 to you, $1 to Boba", {"cash": [23, 12, 10], "line": "DCBDCBDCB", "skills": 2}),
    "The inspector": ("2 in the first set", {"faults": [2, 3, 3], "die": 2, "passed": []}),
    "Convicted": ("Ginger has one", {"convictions": [0, 0, 1], "die": 2, "passed": [False]}),
    "Make Ginger pay": ("Two convictions", {"convictions": [0, 0, 2], "die": 3, "passed": [False, False]}),
    "The bribe": ("only $4 left", {"convictions": [0, 0, 2], "cash": [23, 12, 4]}),
    "Name X and Y": ("Make X an A and Y an E", {"slots": "XYXY" * 3, "hand": "AAEe"}),
    "Who gets to sell?": ("Boba claims an A", {"slots": "AE" * 6, "line": "AEA", "supplier": 1, "hand": "AaEe"}),
    "Seize the turn": ("Boba pays you $1", {"cash": [24, 11, 4], "line": "AE"}),
    "Play a skill": ("With two more cards", {"line": "AE", "hand": "AaEe"}),
    "Sell": ("Fill two sets", {"line": "AE", "hand": "AAaEee", "price": 8}),
    "Arrange the faults": ("You need both to pass", {"cash": [24, 11, 4], "price": 8, "fakes": 0}),
    "The first set": ("A 5 beats", {"die": 5, "faults": [1, 2]}),
    "A bonus": ("$8 earned", {"cash": [32, 11, 4], "product": "energy-drink"}),
    "One roll from victory": ("take you to $40", {"die": 1, "cash": [32, 11, 4], "price": 8}),
}


def facts_of(board):
    view = board.view
    product, line = view["product"], board.choices.draft.line() if board.choices else view["line"]
    return (view["sale"] or {}) | {
        "cash": [seat["cash"] for seat in view["seats"]],
        "convictions": [seat["convictions"] for seat in view["seats"]],
        "goal": view["winning_sum"],
        "product": product["id"],
        "price": product["price"],
        "supplier": view["supplier"],
        "slots": "".join(wanted_letters(product["recipe"], product["sets"], line)),
        "line": "".join(slot["letter"] for slot in line),
        "fakes": sum(map(is_fake, line)),
        "hand": "".join(view["hand"]),
        "skills": len(view["skills"]),
    }


async def test_every_step_is_true_and_the_player_names_letters_and_forces_a_bribe():
    assert [step.title for step in load("merchants").steps] == list(CLAIMS)
    async with learning("merchants") as pupil:
        screen, runner = pupil.screen, pupil.screen.runner
        while (step := screen.step) is not None:
            if not runner.pressed:
                (words, stated), facts = CLAIMS[step.title], facts_of(screen.board)
                assert words in f"{step.text} {step.task}"
                assert {name: facts[name] for name in stated} == stated, step.title
            await pupil.press((runner.right_keys() or ["enter"])[0])
    match = runner.practice_host.match
    assert {"0 place b as B", "0 place A as A", "0 place E as E"} <= set(match.moves)
    assert [seat["bribes"] for seat in match.figures()] == [0, 0, 1]
