"""The linter that keeps includes pointing one way."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
CHECK = ("import pathlib, sys; from linters import layering;"
         "sys.exit(0 if layering.check([pathlib.Path(sys.argv[1])]) else 3)")


class LayeringTest(unittest.TestCase):
    def test_an_include_passes_only_if_it_points_to_an_earlier_part(self):
        for source, included, is_allowed in (
                ("rules/intents/a.cpp", '"rules/paths/claim.hpp"', True),
                ("rules/paths/a.cpp", '"rules/intents/ledger.hpp"', False),
                ("rules/a.cpp", '"persistence/store.hpp"', False),
                ("transports/client/a.cpp", '"transports/server/adapter.hpp"', False),
                ("actors/core/a.cpp", '"actors/engine.hpp"', False),
                ("actors/core/a.cpp", "<caf/actor.hpp>", True),
                ("rules/a.cpp", "<caf/actor.hpp>", False),
                ("actors/a.cpp", "<rocksdb/db.h>", False)):
            with self.subTest(source=source, included=included), tempfile.TemporaryDirectory() as tree:
                (Path(tree) / source).parent.mkdir(parents=True)
                (Path(tree) / source).write_text(f"#include {included}\n")
                checked = subprocess.run([sys.executable, "-c", CHECK, source], cwd=tree, capture_output=True,
                                         env=os.environ | {"PYTHONPATH": str(SCRIPTS)})
                self.assertEqual(checked.returncode, 0 if is_allowed else 3, checked)
