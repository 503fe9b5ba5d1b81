"""Run `agent-memory` on a real terminal."""

import contextlib
import os
import pty
import re
import select
import subprocess
import sys
import termios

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
            assert select.select([self._descriptor], [], [], 120)[0], data
            try:
                chunk = os.read(self._descriptor, 65536)
            except OSError:  # Linux, once the other end is closed
                chunk = b""
            if not chunk:
                break
            data += chunk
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
        return self.process.wait(120)


@contextlib.contextmanager
def terminal(*arguments, cwd):
    ours, theirs = pty.openpty()
    line = [sys.executable, "-m", "mkdocs_agent_memory.cli", *map(str, arguments)]
    process = subprocess.Popen(
        line, cwd=cwd, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    )
    os.close(theirs)
    try:
        yield Terminal(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def answer(keys, cwd):
    """Run an audit to its end. Returns each screen, the last being the closing lines."""
    with terminal("audit", cwd=cwd) as tty:
        screens = [tty.read(), *map(tty.press, keys)]
        assert not screens[-1].endswith(PROMPT), screens[-1]
        assert tty.status == ("Pending:" in screens[-1])
    return screens
