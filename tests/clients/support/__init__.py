"""What the client tests share. They use the demo's MCP client and scratch repository."""

import sys
from pathlib import Path

DEMO = Path(__file__).resolve().parents[3] / "demo"
sys.path.insert(0, str(DEMO))
