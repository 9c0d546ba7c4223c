"""Starting a server on loopback for a benchmark, and summing up timings."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

LOOPBACK = "127.0.0.1"
HOST = ["-m", "nightmarket", "host", "--child", "--no-announce", "--port=0", "--ssh-port=0", f"--bind={LOOPBACK}"]


@contextmanager
def server(*arguments: str, source: Path | None = None) -> Iterator[tuple[psutil.Process, dict[str, Any]]]:
    """A server with a data folder of its own. It prints its ports as JSON, and stops when its input closes.

    `source` is a folder with another release's `nightmarket` package, to run in place of this one.
    """
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 16384), hard))
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, *arguments, f"--data={data}"]
        environment = os.environ | ({"PYTHONPATH": str(source.resolve())} if source else {})
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=source,
            env=environment,
        ) as child:
            assert child.stdout is not None
            yield psutil.Process(child.pid), json.loads(child.stdout.readline())


def percentile(seconds: list[float], share: float) -> float:
    """In milliseconds."""
    return 1000 * sorted(seconds)[min(len(seconds) - 1, int(share * len(seconds)))]


def percentiles(seconds: list[float]) -> str:
    marks = {"median": 0.5, "p99": 0.99, "worst": 1}
    return ", ".join(f"{name} {percentile(seconds, share):.1f} ms" for name, share in marks.items())
