from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.catalogue import make_setup
from nightmarket.tui.screens.replay.chart import ReplayChart
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import Canvas
from tests.games.suite import finished
from tests.net.clients import until
from tests.tui.games.test_pawnshop import HARBOUR
from tests.tui.screens.replay.test_replay import GAMES, load, shown, watching


def drawn(chart):
    chart.draw(canvas := Canvas(80, 20), canvas.region)
    return " ".join(" ".join(canvas.lines()).split())


async def test_the_chances_come_when_the_chart_is_opened_and_only_the_last_step_is_certain(tmp_path):
    async with watching(load(GAMES[0]), tmp_path) as (pilot, viewer):
        assert not [worker for worker in viewer.workers if worker.group == "chart"]
        await pilot.press("end", "c")
        await until(lambda: "100%" in shown(viewer))
        winner = viewer.timeline.match.state.places().index(1)
        assert f"Seat {winner + 1} 100%" in drawn(viewer.chart)
        assert max(viewer.chart.chances_at(viewer.timeline.last - 1)) < 1
        await pilot.press("v")
        assert "%" not in shown(viewer)
        assert "v Chance of winning" in shown(viewer)


async def test_scores_are_the_only_chart_with_no_network_or_no_worker(monkeypatch):
    async def dies(record):
        raise WorkerDied

    monkeypatch.setattr("nightmarket.tui.screens.replay.chart.chances_by_turn", dies)
    own_pack = finished(make_setup("pawnshop", 2, (), HARBOUR), 1).record()
    for record, wanted_jobs in ((own_pack, 0), (load(GAMES[1]), 1)):
        jobs = []
        chart = ReplayChart(ReplayBoard(ReplayTimeline(record, None)), jobs.append, lambda: None)
        drawn(chart)
        assert len(jobs) == wanted_jobs
        for job in jobs:
            await job
        chart.toggle()
        assert "Chance" not in drawn(chart)
        assert "Seat 1 0" in drawn(chart)
