"""`python -m tests.requirements lowest` (or `newest`) prints what to install to test on those versions.

The test tools stay pinned either way, so that a failure points at a library that users get.
"""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
EXTRAS = PYPROJECT["project"]["optional-dependencies"]

BUILD = [Requirement(line) for line in PYPROJECT["build-system"]["requires"]]
DEPENDENCIES = BUILD + [
    Requirement(line)
    for line in PYPROJECT["project"]["dependencies"] + EXTRAS["rl"] + EXTRAS["cluster"] + EXTRAS["tune"]
]
PINS = {
    canonicalize_name(name): version
    for name, _, version in (line.partition("==") for line in (ROOT / "constraints.txt").read_text().splitlines())
    if version
}


def lowest(requirement):
    (version,) = [bound.version for bound in requirement.specifier if bound.operator in (">=", "==")]
    return version


if __name__ == "__main__":
    for each in DEPENDENCIES:
        print({"lowest": f"{each.name}=={lowest(each)}", "newest": each}[sys.argv[1]])
    for name in sorted({Requirement(line).name for line in EXTRAS["test"]} - {each.name for each in DEPENDENCIES}):
        print(f"{name}=={PINS[name]}")
