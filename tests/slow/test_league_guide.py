"""docs/leagues/running.md, typed into a shell from an empty folder."""

import shlex
import shutil
import subprocess
from contextlib import closing

from tests.docs.manual import ROOT, tokens
from tests.e2e.programs import NIGHTMARKET, HostProcess
from tests.sandboxing import needs_sandbox


@needs_sandbox
def test_the_guide_runs_as_written(started, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "bob"], check=True)
    shutil.copy(ROOT / "examples/my_bot.py", ".")
    stand_ins, printed = {"--hours 8": "--games 8"}, {}
    blocks = [token.content for token in tokens("docs/leagues/running.md") if token.type == "fence"]
    for line in "".join(blocks).splitlines():
        if line.startswith("nightmarket host"):
            host = started.enter_context(closing(HostProcess(*line.split()[2:])))
            stand_ins["ssh -p 2222 play@HOST"] = shlex.join(host.ssh_command("-i", "bob"))
            continue
        if line.startswith("nightmarket tournament run"):
            final = tmp_path / "final/final.toml"
            final.write_text(final.read_text().replace("deals = 100", "deals = 1"))
        typed = line
        for written, stand_in in stand_ins.items():
            typed = typed.replace(written, stand_in)
        script = f'nightmarket() {{ {shlex.join(NIGHTMARKET)} "$@"; }}\n{typed}'
        done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        printed[line] = done.stdout
    assert "Version 1 of ann plays now" in printed["nightmarket league rollback autumn.toml ann"]
    for shown in (
        printed["ssh -p 2222 play@HOST league results"],
        printed["nightmarket league results autumn.toml"],
        printed["nightmarket tournament run final/final.toml"],
        (tmp_path / "site/index.html").read_text(),
    ):
        assert "ann" in shown and "bob" in shown
