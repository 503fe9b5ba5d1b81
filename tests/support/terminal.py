"""Run `agent-memory` on a real terminal."""

import contextlib
import os
import pty
import re
import select
import termios
from pathlib import Path

from support.launcher import start

PROMPT = "\n  > "
_STYLES = re.compile(r"\x1b\[[0-9;]*m|\r")


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self._descriptor = process, descriptor
        self.raw = b""

    def read(self):
        """What is shown from now until the next prompt, or until the program ends."""
        data = b""
        while not data.endswith(PROMPT.encode()):
            assert select.select([self._descriptor, self.process.sentinel], [], [], 120)[0], data
            has_ended = not self.process.is_alive()
            if select.select([self._descriptor], [], [], 0)[0]:
                data += os.read(self._descriptor, 65536)
            elif has_ended:
                break
        self.raw += data
        text = _STYLES.sub("", data.decode())
        assert "Traceback" not in text, text
        return text

    def send(self, keys):
        os.write(self._descriptor, keys.encode())

    def press(self, key):
        self.send(key)
        return self.read()

    def modes(self):
        return termios.tcgetattr(self._descriptor)[3]

    @property
    def status(self):
        self.process.join(120)
        return self.process.exitcode


@contextlib.contextmanager
def terminal(*arguments, cwd):
    ours, theirs = pty.openpty()
    process = start("mkdocs_agent_memory.cli", arguments, cwd, [Path(os.ttyname(theirs))] * 2)
    try:
        yield Terminal(process, ours)
    finally:
        process.kill()
        process.join()
        os.close(theirs)
        os.close(ours)


def answer(keys, cwd):
    """Run an audit to its end. Returns each screen, the last being the closing lines."""
    with terminal("audit", cwd=cwd) as tty:
        screens = [tty.read(), *map(tty.press, keys)]
        assert not screens[-1].endswith(PROMPT), screens[-1]
        assert tty.status == ("Pending:" in screens[-1])
    return screens
