"""The Debian packages, unpacked outside the checkout and used from there."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import support  # noqa: F401 (it puts the demo's modules on the path)

from binary import DIBS
from scratch import ScratchRepository

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "embed.cpp"

CONSUMER = f"""
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
find_package(dibs 0.1 REQUIRED)
add_executable(consumer "{EXAMPLE}")
target_link_libraries(consumer PRIVATE dibs::engine)
"""


def run(*command, **options):
    finished = subprocess.run(command, text=True, capture_output=True, **options)
    if finished.returncode != 0:
        raise AssertionError(finished)
    return finished.stdout


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("cpack", "--config", DIBS.with_name("CPackConfig.cmake"), "-B", cls.folder)
        for package in cls.folder.glob("*.deb"):
            run("dpkg", "--extract", package, cls.folder / "root")
        cls.prefix = cls.folder / "root" / "usr"

    def test_the_programs_name_what_they_need(self):
        depends = run("dpkg", "--field", next(self.folder.glob("dibs_*.deb")), "Depends")
        for package in ("git", "librocksdb", "libcaf-core", "libssl3", "libmimalloc", "libjsoncpp",
                        "libspdlog"):
            self.assertIn(package, depends)

    def test_each_grammar_brings_its_licence(self):
        self.assertEqual(len(list(self.prefix.glob("share/doc/dibs/licenses/tree-sitter-*"))), 8)

    def test_the_boards_layout_library_brings_its_licence(self):
        self.assertIn("Chris Pettitt", (self.prefix / "share/doc/dibs/licenses/dagre").read_text())

    def test_the_installed_programs_make_a_token(self):
        self.assertEqual({program.name for program in (self.prefix / "bin").iterdir()},
                         {"dibs", "dibs-receipts", "dibs-remote", "dibs-server", "dibs-setup"})
        with ScratchRepository({}) as repository:
            token = run(self.prefix / "bin" / "dibs", "token", "create", "--read-only",
                        cwd=repository.root, env=repository.environment)
            self.assertRegex(token, "^dibs_")

    def test_the_installed_programs_check_a_change(self):
        with ScratchRepository({"a.py": "A = 1\n"}) as repository:
            def dibs(*arguments, **options):
                return run(self.prefix / "bin" / "dibs", *arguments, cwd=repository.root,
                           env=repository.environment, **options)

            dibs("call", "start_controlled_change", '{"scope":["a.py"],"intent":"Edit"}')
            repository.write("a.py", "A = 2\n")
            self.assertIn('"accepted"', dibs("call", "finish_controlled_change", '{"intent_id":"i1"}'))
            dibs("receipt", "verify", "-", input=dibs("receipt", "export"))

    def test_the_manual_page_and_the_completions_are_the_programs_own(self):
        for path, command in (("man/man1/dibs.1", "manual"),
                              ("bash-completion/completions/dibs", "completion bash"),
                              ("zsh/vendor-completions/_dibs", "completion zsh"),
                              ("fish/vendor_completions.d/dibs.fish", "completion fish")):
            self.assertEqual((self.prefix / "share" / path).read_text(), run(DIBS, *command.split()))

    def test_the_installed_programs_protect_a_repository(self):
        with ScratchRepository({"a.py": "A = 1\n"}) as repository:
            environment = repository.environment | {"HOME": str(repository.sandbox),
                                                    "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}"}
            run("dibs", "init", "--client", "claude", cwd=repository.root, env=environment)
            self.assertIn("denied", run("dibs", "doctor", cwd=repository.root, env=environment))

    def test_a_program_builds_against_the_cmake_package(self):
        project = self.folder / "consumer"
        project.mkdir()
        (project / "CMakeLists.txt").write_text(CONSUMER)
        run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=project)
        run("cmake", "--build", "build", cwd=project)
        self.assertEqual(run(project / "build" / "consumer", cwd=project),
                         "ann is active, bob is queued\nann is done, bob is active\n")
