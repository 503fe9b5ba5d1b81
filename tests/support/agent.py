"""A scripted agent, and a site whose memory it can be asked about."""

import json
import shlex
import sys
from pathlib import Path

from support.site import command, configure, everything_in, write, write_memory

_SCRIPT = """\
import json, os, sys
from pathlib import Path

here = Path(__file__).parent
number = len(list(here.glob("call-*")))
call = {"prompt": sys.stdin.read(), "arguments": sys.argv[1:], "files": os.listdir()}
call["variables"] = {k: v for k, v in os.environ.items() if k.startswith("CLAUDE_")}
(here / f"call-{number:03}").write_text(json.dumps(call))
steps = json.loads((here / "steps").read_text())
exec(steps[min(number, len(steps) - 1)])
"""


class Agent:
    """It notes each call, and takes one step for each: an answer, or a line of Python."""

    def __init__(self, folder, *steps, name="agent"):
        self.folder = write(folder, {name: f"#!{sys.executable}\n{_SCRIPT}"})
        (self.folder / name).chmod(0o755)
        self.flag = f"--command={shlex.quote(str(self.folder / name))}"
        self.answers(*steps)

    def answers(self, *steps):
        lines = [one if isinstance(one, str) else f"print({json.dumps(one)!r})" for one in steps]
        (self.folder / "steps").write_text(json.dumps(lines))
        for call in self.folder.glob("call-*"):
            call.unlink()
        return self

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("call-*"))]

    @property
    def prompts(self):
        return [call["prompt"] for call in self.calls]


def finding(file, quote, other_file=None, other_quote=None, rule="conflict", **words):
    said = {"why": "They disagree.", "edit": "Take the newer.", **words}
    other = {"other_file": other_file, "other_quote": other_quote}
    return {"rule": rule, "file": file, "quote": quote, **other, **said}


def abstract(file, summary="What it is.", questions=(), topic="General", expires=None):
    fields = {"summary": summary, "questions": questions, "topic": topic, "expires": expires}
    return {"file": file, **fields}


class Reviewed:
    """A site with the project `shop` and a reviews folder."""

    def __init__(self, folder, files, **options):
        self.folder, self.reviews = Path(folder), Path(folder, "reviews")
        self.options = {"reviews": "reviews", **options}
        self.memory = write_memory(folder, files)
        configure(folder, **self.options)

    def run(self, *arguments, status=0):
        return command(*arguments, cwd=self.folder, status=status)

    def answer(self, name, *arguments, status=0, **answer):
        file = Path.home() / "answer.json"
        file.write_text(json.dumps(answer))
        return self.run(name, "--answer", file, *arguments, status=status)

    def findings(self, *arguments):
        """Those that reviews gave."""
        report = self.run("check", "--format=json", "--fail-on=never", *arguments).stdout
        return [one for one in json.loads(report)["findings"] if one["date"]]

    def stored(self):
        return everything_in(self.reviews).decode()
