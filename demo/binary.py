"""Where the dibs command is."""

import os
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parent.parent

# Absolute, because it is run from inside scratch repositories.
DIBS = Path(os.environ.get("DIBS") or PROJECT_ROOT / "build" / "dibs").resolve()
