"""Every fact in a review's reasons, worked out again from the view, the real game and the analysis, by other means."""

from collections import Counter
from itertools import product
from string import Formatter

import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.coach import review as reviewing
from nightmarket.ai.coach.explainer import Analysis, explainer_for
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.records import replay
from nightmarket.tui.screens.replay.timeline import ReplayTimeline

TABLES = [
    ("merchants", 3, ["guarantor"], "random"),
    ("merchants", 4, ["ko"], "easy"),
    ("merchants", 3, [], "steady"),
    ("pawnshop", 2, ["advanced"], "easy"),
    ("pawnshop", 3, [], "steady"),
]


class Line:
    """One of a mistake's two plans, played in the real game."""

    def __init__(self, record, number, trial):
        match = replay(record | {"moves": record["moves"][: number - 1]})
        self.moves, self.playouts, seen = trial.moves, trial.playouts, len(match.log.events)
        self.verb, *self.words = self.moves[0].split()
        match.state.replace_chance(SeededChance(0))
        for move in self.moves:  # but for the one that hands the turn on
            if move.split()[0] in ("place", "buy", "serve", "clue", "claim", "play"):
                match.play(0, move)
        self.view, self.events = match.state.view(0), match.log.seen_by(0, seen)
        self.me = self.view["seats"][0]

    def told(self, kind, key):
        return [event[key] for event in self.events if event["kind"] == kind]

    def mean(self, kinds, figure):
        """Of a figure of each playout's first event of these kinds."""
        firsts = [next((e for e in each.events if e["kind"] in kinds.split()), None) for each in self.playouts]
        return sum(figure(event) for event in firsts if event) / len(firsts)

    def percent(self, kinds, figure):
        return pytest.approx(100 * self.mean(kinds, figure), abs=1)


def rolls_passing(faults):
    rolls = list(product(range(1, 7), repeat=len(faults)))
    return sum(all(die > fault for die, fault in zip(roll, faults, strict=True)) for roll in rolls) / len(rolls)


def merchants_truth(kind, said, view, own, other, analysis):
    """What each of the fact's values should be. It asserts whatever else the sentence claims."""
    me, price, size = view["seats"][0], view["product"]["price"], len(view["product"]["recipe"])
    batch = view["line"][len(view["line"]) - view["batch"] :]
    start, short = len(view["line"]) - len(batch), size - len(view["line"]) % size
    rival, goal = said.get("rival"), view["winning_sum"]

    def near(share):
        return pytest.approx(100 * share, abs=1)

    def cash(seat):
        return view["seats"][seat]["cash"]

    def laid(line):
        return line.told("place", "card")

    def fakes(line):
        return sum(
            card.upper() != letter for card, letter in zip(laid(line), line.told("place", "letter"), strict=True)
        )

    def sale(line):
        cards = line.view["line"]
        assert len(cards) % size == 0
        owed = sum(slot["owner"] not in (0, *view["out"]) for slot in cards)
        passing = line.mean("arrange turn", lambda e: e["kind"] == "arrange" and rolls_passing(e["faults"]))
        return {"gain": len(cards) // size * price, "owed": owed, "chance": near(passing), "risk": near(1 - passing)}

    def seller(seat):
        shares = [line.percent("sale", lambda e: e["seat"] == seat) for line in (own, other)]
        return {"rival": seat, "price": price, "share": shares[0], "other": shares[1]}

    def challenged(line):
        return line.mean("challenge turn", lambda e: e["kind"] == "challenge")

    def row(line):
        return [int(faults) for faults in line.words[0].split(",")]

    match kind:
        case "bad_odds" | "good_odds" | "odds" | "guaranteed" | "not_guaranteed":
            lines = [deal.names_of(deal.cards)[start:] for deal in analysis.deals]
            claim = [slot["letter"] for slot in batch]
            bluff = sum([card.upper() for card in line] != claim for line in lines) / len(lines)
            assert kind not in ("bad_odds", "good_odds") or (bluff > 2 / 3) == (kind == "good_odds")
            return {"bluff": near(bluff), "gain": len(batch), "fine": 2 * len(batch), "cost": len(batch)}
        case "known_fake" | "known_true":
            assert all((slot["card"] or "").upper() == slot["letter"] for slot in batch) == (kind == "known_true")
            return {"fine": 2 * len(batch)}
        case "count":
            shown = [*view["hand"], *Counter(view["discards"]["ingredients"]).elements()]
            shown += [slot["card"] or "" for slot in view["line"][:start]]
            assert said["letter"] in [slot["letter"] for slot in batch]
            return {"letter": said["letter"], "seen": "".join(shown).upper().count(said["letter"]), "total": 16}
        case "forced_sale":
            assert len(view["line"]) == size * view["product"]["sets"] - 1
            assert own.mean("turn", lambda e: e["seat"] == 0) >= 0.5
            return {}
        case "named_held":
            assert not Counter(said["cards"]) - Counter(other.view["hand"])
            assert set("".join(said["cards"]).upper()) <= set(other.told("place", "letter"))
            assert set(view["product"]["recipe"][len(other.view["line"]) :]) & set("XY")
            return said
        case "named_freely":
            assert set(view["product"]["recipe"][start : start + len(batch)]) <= set("?XY")
            return {"rival": view["supplier"]}
        case "debt" | "debt_out":
            assert said["fine"] > me["cash"]
            return {"cash": me["cash"], "fine": said["fine"]}
        case "could_finish" | "could_not_finish":
            assert (short <= len(view["hand"])) == (kind == "could_finish")
            return {"short": short, "held": len(view["hand"]), "price": price}
        case "could_supply" | "cards_repay":
            return {"cost": 1}
        case "no_true_card":
            assert said["letter"] not in "".join(view["hand"]).upper()
            return said
        case "standing" | "turn_order":
            chosen, better = int(own.words[-1]), int(other.words[-1])
            assert kind == "standing" or better > chosen
            return {"rival": chosen, "cash": cash(chosen), "other_rival": better, "other_cash": cash(better)}
        case "missed_sale" | "missed_sale_alone" | "smaller_sale":
            assert kind != "missed_sale_alone" or not sale(other)["owed"]
            return sale(other)
        case "sale_risk" | "sale_risk_alone":
            assert kind == "sale_risk" or not sale(own)["owed"]
            return sale(own)
        case "cleaner_sale":
            return {"chance": sale(own)["chance"], "other": sale(other)["chance"]}
        case "conviction_last" | "conviction_last_ko" | "conviction_bribe" | "conviction_out":
            assert me["convictions"] == (1 if kind.startswith("conviction_last") else 2)
            assert kind == "conviction_out" or ("ko" in view["variants"]) == (kind == "conviction_last_ko")
            return {"bribe": 6}
        case "own_win" | "rival_win":
            assert cash(rival or 0) + view["product"]["sets"] * price >= goal
            return {"rival": rival, "cash": cash(rival or 0), "goal": goal}
        case "bluff_caught":
            assert fakes(own)
            return {"share": near(challenged(own)), "fine": own.view["batch"]}
        case "safe_bluff" | "cheap_bluff":
            assert fakes(other) > (fakes(own) if kind == "safe_bluff" else 0)
            return {"share": near(1 - challenged(other)), "fine": other.view["batch"]}
        case "cheaper_bluff":
            return {"fine": own.view["batch"], "cost": other.view["batch"]}
        case "true_batch" | "no_need_to_lie":
            assert not fakes(other)
            return {"cards": laid(other), "share": near(challenged(other)), "gain": 2 * len(laid(other))}
        case "more_cards":
            return {"count": len(laid(own)), "other": len(laid(other)), "cost": 1}
        case "kept_tainted":
            assert not Counter(said["cards"]) - Counter(own.view["hand"]) and "".join(said["cards"]).islower()
            return said
        case "spent_pure" | "spent_needed":
            assert not Counter(said["cards"]) - (Counter(laid(own)) & Counter(other.view["hand"]))
            return said
        case "spent_cards" | "named_letter":
            letters = {"letters": own.told("place", "letter"), "other_letters": other.told("place", "letter")}
            return {"cards": laid(own), "other_cards": laid(other), **letters}
        case "left_short":
            return {"short": size - len(own.view["line"]) % size, "other": size - len(other.view["line"]) % size}
        case "own_sale" | "rival_sale" | "rival_sold_instead" | "fake_in_own_sale":
            return seller(rival or 0)
        case "own_turn":
            share, better = (line.percent("turn", lambda e: e["seat"] == 0) for line in (own, other))
            return {"share": share, "other": better}
        case "first_set_wins" | "best_set_first" | "all_pass" | "safest_set":
            part = {"all_pass": list, "safest_set": lambda faults: [min(faults)]}.get(kind, lambda faults: faults[:1])
            return {"chance": near(rolls_passing(part(row(own)))), "other": near(rolls_passing(part(row(other))))}
        case "row_earns":
            gain, better = (sum(price * rolls_passing([faults]) for faults in row(line)) for line in (own, other))
            return {"gain": pytest.approx(gain, abs=0.51), "other_gain": pytest.approx(better, abs=0.51)}
        case "own_roll" | "rival_roll" | "own_price" | "rival_price" | "skill_no_use":
            state = view["sale"]
            assert kind == "skill_no_use" or kind.startswith("own") == (view["supplier"] == 0)
            share, better = (line.percent("verdict turn", lambda e: e.get("passed", 0)) for line in (own, other))
            gains = [round(line.mean("verdict turn", lambda e: e.get("earned", 0))) for line in (own, other)]
            roll = {"total": state["die"] + state["die_change"], "faults": state["faults"][len(state["passed"])]}
            roll |= {"rival": view["supplier"], "price": price, "skill": "".join(own.words[:1])}
            return roll | {"share": share, "other": better, "gain": gains[0], "other_gain": gains[1]}
        case "own_small_sale" | "rival_small_sale":
            assert cash(view["supplier"]) + price < goal
            stakes = {"price": price, "cash": cash(view["supplier"]), "goal": goal}
            return {"skill": own.words[0], "rival": view["supplier"], **stakes}
        case "skill_spent" | "helped_rival" | "aimed_at_rival":
            return {"skill": own.words[0], "rival": int(own.words[-1]) if own.words[-1].isdigit() else None}
        case "skill_unused":
            assert other.words[0] in view["skills"]
            return {"skill": other.words[0]}
        case "bonus_used" | "bonus_skipped":
            assert (own.verb == "use") == (kind == "bonus_used")
            return {"bonus": view["product"]["id"]}
        case "next_supplier":
            return {"rival": min(seat for seat in range(1, len(view["seats"])) if seat not in view["out"])}
        case "money":
            ends = [[each.end.view(0)["seats"][0]["cash"] for each in line.playouts] for line in (own, other)]
            return {"gain": pytest.approx((sum(ends[1]) - sum(ends[0])) / len(ends[0]), abs=0.51)}


def pawnshop_truth(kind, said, view, own, other, analysis):
    me, pack = view["seats"][0], analysis.deals[0].pack
    lines = {quest["number"]: set(quest["line"]) for quest in pack.content["quests"]}
    unowned = [lines[quest["number"]] for quest in view["quests"] if quest["right"] is None]
    quest, card = said.get("quest"), said.get("card")
    gained = set(other.me["circles"]) - set(own.me["circles"])

    def coins(line):
        return line.me["coins"] + me["income"] * (line.moves == ["coins"])

    def served(line):
        """The pay of the customer of whom the fact tells."""
        wants = [view["customers"][slot - 1]["wants"] for slot in line.told("serve", "slot")]
        return [pay for each, pay in zip(wants, line.told("serve", "earned"), strict=True) if each == said["wants"]]

    def by_rivals(line, happens):
        count = 0
        for playout in line.playouts:
            starts = [e["n"] for e in playout.events if e["kind"] == "turn" and e["seat"] == 0] + [10**9]
            count += any(e["n"] < starts[0] and e.get("seat") and happens(e) for e in playout.events)
        return pytest.approx(100 * count / len(line.playouts), abs=1)

    match kind:
        case "ended" | "ended_before_rival" | "missed_ending":
            ending, going = (other, own) if kind == "missed_ending" else (own, other)
            assert ending.view["last_round"] and not going.view["last_round"]
            best = max(seat["score"] for seat in view["seats"][1:])
            assert view["seats"][said["rival"]]["score"] == best
            return {"count": 9, "score": ending.me["score"], "rival": said["rival"], "other": best}
        case "missed_right":
            assert quest in other.told("right", "quest") and quest not in own.told("right", "quest")
            assert set(said["circles"]) == lines[quest] - set(own.me["circles"]) != set()
            return said
        case "rival_right":
            return {"quest": quest, "share": by_rivals(own, lambda e: e["kind"] == "right" and e["quest"] == quest)}
        case "missed_claim":
            assert quest in other.me["quests"] and quest not in own.me["quests"]
            assert quest <= said["points"] <= quest + other.me["score_parts"]["bonuses"]
            return said | {"cost": quest}
        case "early_claim":
            assert quest in own.told("claim", "quest") and not own.view["last_round"]
            assert {"number": quest, "right": 0, "claimed": False} in other.view["quests"]
            return {"quest": quest, "cost": quest}
        case "missed_customer" | "ready_customer":
            assert said["pay"] in served(other) and len(other.told("serve", "slot")) > len(own.told("serve", "slot"))
            costs = [0, 0, *other.told("buy", "cost")]
            assert said["cost"] in [a + b for n, a in enumerate(costs) for b in costs[:n]]
            assert (said["cost"] == 0) == (kind == "ready_customer")
            return said
        case "richer_customer":
            assert said["pay"] in served(other) and said["pay"] > said["other_pay"] in own.told("serve", "earned")
            return said
        case "cheap_sale":
            assert said["pay"] in served(own)
            return said
        case "nearer_line":
            assert lines[quest] in unowned and set(said["circles"]) == gained & lines[quest]
            short, far = (len(lines[quest] - set(line.me["circles"])) for line in (other, own))
            return said | {"short": short, "other": far}
        case "more_lines":
            assert said["circle"] in own.told("clue", "circle") and said["other_circle"] in gained
            count, more = (sum(said[key] in line for line in unowned) for key in ("circle", "other_circle"))
            return said | {"count": count, "other": more}
        case "idle_coins":
            return {"coins": me["coins"], "cost": sum(other.told("buy", "cost"))}
        case "short_for_quest":
            assert {"number": quest, "right": 0, "claimed": False} in own.view["quests"] and coins(own) < quest
            return {"coins": coins(own), "quest": quest, "cost": quest}
        case "idle_goods":
            assert not Counter(said["cards"]) - (Counter(own.told("buy", "card")) & Counter(own.me["held"]))
            assert 0 < said["cost"] <= sum(own.told("buy", "cost"))
            return said
        case "dearer_copy":
            marked = list(zip(view["goods"], view["costs"], strict=True))
            assert {(card, said["cost"]), (card, said["other_cost"])} <= set(marked) and card in own.told("buy", "card")
            return said
        case "dear_trade":
            profits = [sum(line.told("serve", "earned")) - sum(line.told("buy", "cost")) for line in (own, other)]
            assert profits[0] < profits[1]
            return {"cost": sum(own.told("buy", "cost")), "pay": sum(own.told("serve", "earned"))}
        case "no_coins" | "more_coins":
            assert kind == "no_coins" or own.me["score"] == other.me["score"]
            return {"coins": coins(own), "other_coins": coins(other)}
        case "missed_spirit" | "missed_item" | "next_item" | "free_item":
            assert (card, said["cost"]) in zip(other.told("buy", "card"), other.told("buy", "cost"), strict=True)
            assert card in view["goods"] and (kind != "free_item" or said["cost"] == 0)
            assert kind != "next_item" or card in view["customers_top"]["wants"]
            on_show = list(view["customers"])
            for slot in other.told("serve", "slot"):
                on_show[slot - 1] = None
            return said | {"count": sum(card in customer["wants"] for customer in on_show if customer)}
        case "card_spent" | "card_unused":
            counts = [(line.me["held"] + line.view["functions"]).count(card) for line in (own, other)]
            assert card in me["held"] + view["functions"] and (counts[0] < counts[1]) == (kind == "card_spent")
            return said
        case "early_restock":
            assert own.moves[-1] == other.moves[-1] == f"play {card}" and said["count"] < said["other"]
            return {"card": card, "count": len(own.told("buy", "card")), "other": len(other.told("buy", "card"))}
        case "rival_serves":
            ids = {each["id"] for each in view["customers"] if each and each["wants"] == said["wants"]}
            shares = [[by_rivals(line, lambda e, n=n: e.get("customer") == n) for line in (own, other)] for n in ids]
            assert [said["share"], said["other"]] in shares
            return said
        case "more_points" | "drew_first":
            return {"points": other.me["score"] - me["score"], "other": own.me["score"] - me["score"]}
        case "stock":
            return {"count": len(own.me["held"]), "other": len(other.me["held"])}
        case "other_goods":
            return {"cards": own.told("buy", "card"), "other_cards": other.told("buy", "card")}
        case "other_circles":
            circles = [list(filter(None, line.told("clue", "circle"))) for line in (own, other)]
            return {"circles": circles[0], "other_circles": circles[1]}


def check_reviews(monkeypatch, game, players, variants, bot, seed, most=14):
    """Every unusual decision counts as a mistake here, so that a few games give many. Returns each one's facts."""
    setup, analyses = make_setup(game, players, variants), []
    record = play(setup, [load_bot(bot), *[load_bot("steady")] * (players - 1)], seed).record()
    explainer, numbers = explainer_for(setup), []

    def find_costly(decisions, playouts, tell):
        evaluations = [reviewing._Evaluation(each, each.alternatives()) for each in decisions]
        for evaluation in (evaluations := [each for each in evaluations if each.plans]):
            reviewing._measure(evaluation, 0, stage=0)
            numbers.append(evaluation.decision.choice.number)
        return evaluations

    monkeypatch.setattr(reviewing, "MOST_DECISIONS", most)
    monkeypatch.setattr(reviewing, "_find_costly", find_costly)
    monkeypatch.setattr(reviewing, "Analysis", lambda *parts: analyses.append(Analysis(*parts)) or analyses[-1])
    mistakes, text = reviewing.review(record, 0).mistakes, ReplayTimeline(record, 0).replay_adapter.review_text()
    truth_of, found = {"merchants": merchants_truth, "pawnshop": pawnshop_truth}[game], []
    for mistake, number, analysis in zip(mistakes, numbers, analyses, strict=True):
        facts = list(explainer.reasons(analysis))
        assert mistake.reasons == facts[:3] and text.habit(mistake.habit)
        own, other = (Line(record, number, trial) for trial in (analysis.played, analysis.better))
        for fact in facts:
            truth = truth_of(fact.kind, fact.values, mistake.view, own, other, analysis)
            stated = {field for _, field, _, _ in Formatter().parse(text.facts[fact.kind]) if field}
            assert {key: fact.values[key] for key in stated} == {key: truth[key] for key in stated}, fact
            assert text.sentence(fact)
        found.append((mistake, facts))
    return found


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_every_stated_fact_is_true(table, monkeypatch):
    found = check_reviews(monkeypatch, *table, seed="facts")
    assert sum(len(facts) for _, facts in found) >= len(found) > 0
