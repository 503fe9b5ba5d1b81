import gc
import os

import pytest
from hypothesis import settings

pytest_plugins = ["support.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=400)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # at the usual 700, a twentieth of the time goes to finding cycles

AGENT_VARIABLES = ("CLAUDE_CONFIG_DIR", "APR_CONFIG", "CODEX_HOME", "QWEN_HOME", "GEMINI_CLI_HOME")


def isolate(patch, home):
    home.mkdir(exist_ok=True)
    for name in list(os.environ):
        if name in AGENT_VARIABLES or name.startswith(("XDG_", "GIT_")):
            patch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        patch.setenv(name, str(home))
    patch.setenv("NO_MKDOCS_2_WARNING", "1")
    return home


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory, chromium_path):
    """Keeps fixtures of a wider scope than `home` away from the real agent folders too."""
    with pytest.MonkeyPatch.context() as patch:
        yield isolate(patch, tmp_path_factory.mktemp("session"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    return isolate(monkeypatch, tmp_path_factory.mktemp("scratch"))
