"""Shows what dibs is for, with real processes and real files: python3 demo/main.py"""

import argparse
import os
import sys

import act_change
import act_claims
import act_plan
import connect
import watch_board
from binary import DIBS

# An act tells its own story, cleans up after itself, and returns whether dibs kept its promise.
ACTS = [act_claims.run, act_plan.run, act_change.run]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev demo")
    parser.add_argument("--board", action="store_true", help="watch agents work, on the board in a browser")
    parser.add_argument("--no-open", action="store_true", help="with --board: only print its address")
    parser.add_argument("--speed", type=float, default=1, help="with --board: go this many times as fast")
    options = parser.parse_args()
    if not options.speed > 0:
        parser.error("--speed must be above 0")
    return options


def main() -> None:
    options = parse_options()
    if not (DIBS.is_file() and os.access(DIBS, os.X_OK)):
        sys.exit(f"There is no dibs at {DIBS}. Run ./dev demo to build it, or set DIBS to its path.")
    if options.board:
        watch_board.run(options.speed, opens_browser=not options.no_open)
        return
    for act in ACTS:
        if not act():
            sys.exit("\nThat should never happen: dibs failed to protect these agents.")
        print()
    print(connect.instructions(DIBS))


if __name__ == "__main__":
    main()
