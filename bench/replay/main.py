"""Measures how often dibs refuses real commits, and whether it catches planted faults.

Each repository is cloned into a temporary folder, and none of its code is run. A refused commit is
not always a false alarm, so each is listed with its findings. Set DIBS to use another binary.
"""

import argparse
import os
import sys
from pathlib import Path

from checkout import cloned
from faults import choose_faults, plant
from history import replay
from report import Measured, report
from sources import Sources

DIBS = Path(os.environ.get("DIBS") or Path(__file__).resolve().parents[2] / "build" / "dibs").resolve()


def measure(repository: Path, options: argparse.Namespace) -> Measured:
    name = "/".join(repository.parts[-2:])
    print(f"Replaying {name}", file=sys.stderr)
    with cloned(repository, DIBS) as checkout:
        head = checkout.git("rev-parse", "--short", "HEAD").strip()
        sources = Sources(checkout.root, checkout.paths("ls-files"))
        faults = list(choose_faults(sources, options.faults, options.seed))
        commits = list(replay(checkout, head, options.commits))
        planted = [(fault, plant(checkout, head, fault)) for fault in faults]
    return Measured(name, head, sources.language, commits, planted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--commits", type=int, default=80, help="commits to replay in each repository (80)")
    parser.add_argument("--faults", type=int, default=20, help="faults of each kind per repository (20)")
    parser.add_argument("--seed", type=int, default=1, help="decides where the faults go (1)")
    options = parser.parse_args()
    print(*report([measure(repository.resolve(), options) for repository in options.repositories]), sep="\n")


if __name__ == "__main__":
    main()
