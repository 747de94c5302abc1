"""Shows what dibs is for, with real processes and real files: python3 demo/main.py"""

import os
import sys

import act_change
import act_claims
import act_plan
import connect
from binary import DIBS

# An act tells its own story, cleans up after itself, and returns whether dibs kept its promise.
ACTS = [act_claims.run, act_plan.run, act_change.run]


def main() -> None:
    if not (DIBS.is_file() and os.access(DIBS, os.X_OK)):
        sys.exit(f"There is no dibs at {DIBS}. Run ./dev demo to build it, or set DIBS to its path.")
    for act in ACTS:
        if not act():
            sys.exit("\nThat should never happen: dibs failed to protect these agents.")
        print()
    print(connect.instructions(DIBS))


if __name__ == "__main__":
    main()
