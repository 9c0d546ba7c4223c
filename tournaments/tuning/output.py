"""A tuning run's result, in words and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nightmarket.tournaments.report.terminal import OUTPUT_LINES
from nightmarket.tournaments.tuning.definition import Tuning
from nightmarket.tournaments.tuning.ranges import NumberRange
from nightmarket.tournaments.tuning.search import Finding
from nightmarket.tournaments.tuning.store import Faults

FAULTY_SETTINGS_SHOWN = 3
NEAR_END = 0.02


def result_json(tuning: Tuning, finding: Finding, faults: Sequence[Faults]) -> dict[str, Any]:
    bot = tuning.bot_with(finding.best)
    return {
        "sentence": _sentence(tuning, finding, faults),
        "best": finding.best,
        "bot": bot,
        **dict(zip(("gain", "low", "high"), finding.gain, strict=True)),
        "gain_shown": finding.gain_shown,
        "recommended": bot if finding.gain_shown else tuning.bot,
        "win_share": finding.win_share,
        "default_win_share": finding.default_win_share,
        "games": finding.games,
        "search_games": finding.search_games,
        "confirmation_deals": finding.deals,
        "notes": _notes(tuning, finding),
        "faults": [each._asdict() for each in faults],
    }


def result_text(tuning: Tuning, finding: Finding, faults: Sequence[Faults], pasteable_bot: str) -> str:
    gain, low, high = (f"{share:+.1%}" for share in finding.gain)
    tournament = tuning.tournament
    figures = {
        "best": ", ".join(f"{key}={value}" for key, value in finding.best.items()),
        "bot": pasteable_bot,
        "gain": f"{gain} of games won (95% interval: low {low}, high {high})",
        "wins": f"{finding.win_share:.1%} with these settings, {finding.default_win_share:.1%} with the defaults",
        "games": f"{finding.games:,} of {tournament.game} at {tournament.players} seats, against {tournament.fill}",
        "": f"{finding.search_games:,} searched, and {finding.deals:,} unseen deals were played twice",
    }
    paragraphs = [
        _sentence(tuning, finding, faults),
        "\n".join(f"{label:7}{value}" for label, value in figures.items()),
        *_notes(tuning, finding),
        _trouble("The bot had trouble", [each for each in faults if not each.is_field]),
        _trouble("The field had trouble", [each for each in faults if each.is_field]),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _sentence(tuning: Tuning, finding: Finding, faults: Sequence[Faults]) -> str:
    bot = tuning.bot_with(finding.best)
    if finding.gain_shown:
        said = f"A gain was shown: {bot} wins more often than the defaults."
    elif finding.gain.high < 0:
        said = "No gain was shown: the best settings found win less often than the defaults. Keep the defaults."
    else:
        said = "No gain was shown beyond luck. Keep the defaults"
        said += ", or give more --games." if finding.settings_mattered else "."
    names = {(bot, False): "these settings", (tuning.bot, False): "the defaults"}
    forfeiting = [names.get(each[:2], "the field" * each.is_field) for each in faults if each.forfeits]
    if any(forfeiting):
        said += f" Beware that {' and '.join(filter(None, forfeiting))} forfeited games."
    return said


def _notes(tuning: Tuning, finding: Finding) -> list[str]:
    if not finding.settings_mattered:
        return ["No setting changed who won any deal. Check that the bot reads its settings by these names."]
    return [
        f"The best {each.key} is at an end of its range. If it can go further, try a wider one."
        for each in tuning.ranges
        if finding.gain_shown and isinstance(each, NumberRange) and _is_at_end(each, finding.best[each.key])
    ]


def _is_at_end(numbers: NumberRange, value: Any) -> bool:
    return bool(min(value - numbers.low, numbers.high - value) <= NEAR_END * (numbers.high - numbers.low))


def _trouble(heading: str, faults: Sequence[Faults]) -> str:
    if not faults:
        return ""
    forfeits, late, illegal = map(sum, zip(*((each.forfeits, each.late, each.illegal) for each in faults), strict=True))
    lines = [f"{heading} (forfeits: {forfeits:,}, late moves: {late:,}, illegal: {illegal:,}). A forfeit is a loss."]
    lines += [f"  {each.bot}: {each.trouble}" for each in faults[:FAULTY_SETTINGS_SHOWN]]
    if len(faults) > FAULTY_SETTINGS_SHOWN:
        lines.append(f"  and {len(faults) - FAULTY_SETTINGS_SHOWN:,} more, which --json lists")
    if output := faults[0].output:
        lines += [f"The output of {faults[0].bot}:", *(f"  {line}" for line in output.splitlines()[-OUTPUT_LINES:])]
    return "\n".join(lines)
