import subprocess
import sys

from .helpers import ROOT

SKIPPING = """
import pytest

@pytest.mark.needs_shared
@pytest.mark.parametrize("case", [])
def test_with_no_cases(case): ...
"""


def test_a_test_that_needs_the_shared_folder_may_skip_only_without_it(tmp_path):
    tests = tmp_path / "project/tests"
    tests.mkdir(parents=True)
    for name in ("__init__.py", "conftest.py", "helpers.py"):
        (tests / name).write_bytes((ROOT / "tests" / name).read_bytes())
    (tests / "test_it.py").write_text(SKIPPING)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    assert subprocess.run(command, cwd=tests.parent, capture_output=True).returncode == 0
    (tmp_path / "shared").mkdir()
    failed = subprocess.run(command, cwd=tests.parent, capture_output=True, text=True)
    assert failed.returncode == 1 and "yet this was skipped" in failed.stdout
