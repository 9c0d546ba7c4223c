"""For the tests that install Night Market."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*command, timeout=400, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=timeout, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_source(folder):
    """The project's files as a repository of their own, without the links and builds of this checkout."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@", "commit", "-m", "."]):
        run("git", *command, cwd=folder)
    return folder
