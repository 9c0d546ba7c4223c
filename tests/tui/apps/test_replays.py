import json
from pathlib import Path

from nightmarket.tui.apps.replays import replay_app

RECORD = Path(__file__).parents[2] / "records/pawnshop-2-seats-basic.json"


async def test_the_list_of_records_says_that_files_were_left_out(tmp_path):
    record = json.loads(RECORD.read_text(encoding="utf-8"))
    async with replay_app([("a", record), ("c", record)], tmp_path, 0, skipped=1).run_test(notifications=True) as pilot:
        await pilot.pause()
        assert [note.message[:18] for note in pilot.app._notifications] == ["Files left out: 1."]
