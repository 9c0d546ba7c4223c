import sys

import pytest

from tests.tournaments.entrants.test_faults import PATIENT, seats_of
from tests.tournaments.helpers import write_bot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
CAPPED = f"{PATIENT}\nmemory_mb = 100"
HOLDER = "[sys.executable, '-c', 'import time; held = b\"x\" * (40 << 20); time.sleep(60)']"


def first_move(folder, body):
    [seat] = seats_of(folder, CAPPED, write_bot(folder, "if self.asked == 1:\n    " + body.replace("\n", "\n    ")))
    return seat


@pytest.mark.parametrize(
    "body",
    [
        "import mmap\nheap = mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE)\nheap[0] = 1",
        "held = b'x' * (40 << 20)\nfor _ in range(4):\n    if not os.fork(): time.sleep(60); os._exit(0)",
    ],
    ids=["reserved, as Java does", "shared with forked children"],
)
def test_memory_that_is_not_used_does_not_count(tmp_path, body):
    assert first_move(tmp_path, f"{body}\ntime.sleep(0.5)").trouble is None


@pytest.mark.parametrize(
    "body",
    [
        "held = b'x' * (120 << 20)",
        f"for _ in range(3): subprocess.Popen({HOLDER}, start_new_session=True)",
        f"for _ in range(3): subprocess.run(['sh', '-c', '\"$@\" &', 'sh', *{HOLDER}])",
        "import mmap\nshared = mmap.mmap(-1, 120 << 20)\nfor _ in range(120): shared.write(b'x' * (1 << 20))",
    ],
    ids=["itself", "children", "orphans", "shared memory"],
)
def test_a_bot_that_uses_too_much_is_stopped(tmp_path, body):
    seat = first_move(tmp_path, f"{body}\ntime.sleep(20)")
    assert seat.forfeit and "over 100 MB (`memory_mb`)" in seat.trouble
