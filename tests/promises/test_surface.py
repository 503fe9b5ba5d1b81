"""What has been released keeps working: names, options, commands, flags, JSON fields and URLs."""

import sys
from pathlib import Path

from promises import example


def test_nothing_that_was_released_is_gone(tmp_path):
    released = Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines()
    current = example.surface(sys.executable, tmp_path).splitlines()
    assert sorted(set(released) - set(current)) == []
