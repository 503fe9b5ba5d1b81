"""Rewrite, half-write and delete files under a running `serve`. benchmarks/stress.py does too."""

import random
import shutil
import time

from support.site import configure, note, serving, write, write_memory

from stress.served import assert_as_cold_start, urls

_NAMES = ("MEMORY.md", "a.md", "b.md", "c.md", "sub/d.md", "sub/deep/e.md", "image.png")


def churn(folder, seconds, host="127.0.0.1"):
    """Returns how many changes and rebuilds there were. Raises unless the site ends up right."""
    chance = random.Random(0)
    write_memory(folder, {"a.md": note()})
    configure(folder)
    changes = 0
    seen = urls(folder)
    with serving(folder, host=host) as server:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            _change(folder / "projects", chance)
            changes += 1
            time.sleep(chance.choice((0, 0, 0.001, 0.01, 0.05)))
        write_memory(folder, {"last.md": note("The last word.")})
        deadline = time.monotonic() + 60
        while "The last word." not in server.get("memory/projects/shop/last/"):
            assert time.monotonic() < deadline, server.log[-3000:]
            time.sleep(0.1)
        assert_as_cold_start(server, folder, seen, host)
        assert "ERROR" not in server.log, server.log
        return changes, server.log.count("Reloading browsers")


def _change(projects, chance):
    project = projects / f"-home-dev-{chance.choice(('shop', 'blog', 'app'))}"
    memory, name = project / "memory", chance.choice(_NAMES)
    body = f"Café {chance.random()} [[a]] [b](b.md) ![](image.png)\n\n![[c]]"
    data = note(body, name=name, type=chance.choice(("project", "project", "user"))).encode()
    match chance.choices(range(8), (30, 20, 10, 15, 5, 3, 3, 1))[0]:
        case 0:
            write(memory, {name: data})
        case 1:
            write(memory, {name: data[: chance.randrange(len(data))]})
        case 2:  # as an editor saves
            write(memory, {f"{name}.tmp": data})
            (memory / f"{name}.tmp").replace(memory / name)
        case 3:
            (memory / name).unlink(missing_ok=True)
        case 4:
            shutil.rmtree(memory / "sub", ignore_errors=True)
        case 5:
            shutil.rmtree(chance.choice((memory, project)), ignore_errors=True)
        case 6 if project.exists():
            shutil.rmtree(projects / "-home-dev-moved", ignore_errors=True)
            project.rename(projects / "-home-dev-moved")
        case 7:
            shutil.rmtree(projects, ignore_errors=True)
