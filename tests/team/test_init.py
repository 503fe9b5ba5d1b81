import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import urllib.error
import urllib.request
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml
from support.site import ROOT, command, eventually, write

GUARD = ROOT / "site_template/ci/check_pages.py"


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("ci", "workflow"), [("github", ".github/workflows/pages.yml"), ("gitlab", ".gitlab-ci.yml")]
)
def test_a_teams_starter(tmp_path, ci, workflow):
    write(tmp_path, {".gitignore": "mine"})
    command("init", ".", "--ci", ci, cwd=tmp_path)
    assert names(tmp_path) == {
        *("mkdocs.yml", "docs/about.md", ".gitignore", "requirements.txt"),
        *("audit.txt", ".gitattributes"),
        *("team/.gitkeep", ".ci/check_pages.py", workflow),
        *(".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", "hooks/hooks.json"),
        "skills/weekly-review/SKILL.md",
    }
    assert (tmp_path / ".gitignore").read_text() == "mine"
    options = yaml.safe_load((tmp_path / "mkdocs.yml").read_text())["plugins"]["agent-memory"]
    assert options == {"mount": "", "audit": "audit.txt", "reviews": "reviews", "sources": ["team"]}
    text = (tmp_path / workflow).read_text()
    assert yaml.safe_load(text)
    assert re.search(r'fetch-depth: 0|GIT_DEPTH: "0"', text)
    assert text.index(f"check_pages.py {ci}") < text.index("agent-memory build")


@pytest.mark.parametrize("ci", ["github", "gitlab"])
def test_the_workflows_give_the_site_its_address(tmp_path, ci):
    command("init", ".", "--ci", ci, cwd=tmp_path)
    workflow = yaml.safe_load((ROOT / f"site_template/ci/{ci}.yml").read_text())
    if ci == "github":
        lines = [step.get("run", "") for step in workflow["jobs"]["publish"]["steps"]]
    else:
        assert workflow["publish"]["pages"] is True
        lines = workflow["publish"]["script"]
    (script,) = [line for line in lines if "site_url" in line]
    for url in ("https://pages.example/team", "https://a-setting-in-the-file-wins.example/"):
        variables = dict.fromkeys(("PAGES_URL", "CI_PAGES_URL"), url)
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | variables, check=True)
    command("build", "--strict", cwd=tmp_path)
    assert "<loc>https://pages.example/team/</loc>" in (tmp_path / "site/sitemap.xml").read_text()
    assert 'href="/team/assets/' in (tmp_path / "site/404.html").read_text()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint():
    subprocess.run(["actionlint", ROOT / "site_template/ci/github.yml"], check=True)


@pytest.mark.parametrize(
    ("url", "wanted"),
    [
        ("https://ann:WORD@example.com/a/b.git?key=WORD", "git+https://example.com/a/b.git@abc"),
        ("ssh://git@example.com:22/a/b.git", "git+ssh://git@example.com:22/a/b.git@abc"),
        ("file:///home/ann/b", None),
    ],
)
def test_requirements_name_where_this_copy_came_from(tmp_path, monkeypatch, url, wanted):
    origin = {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    write(
        tmp_path / "installed/mkdocs_agent_memory-1.dist-info",
        {"METADATA": "Name: mkdocs-agent-memory\n", "direct_url.json": json.dumps(origin)},
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"), prepend=os.pathsep)
    said = command("init", "new", cwd=tmp_path).stdout
    lines = (tmp_path / "new/requirements.txt").read_text().splitlines()
    active = [line for line in lines if not line.startswith("#")]
    assert active == ([f"mkdocs-agent-memory @ {wanted}"] if wanted else [])
    assert ("Fill in" in said) == (not wanted)
    assert "/site/" in (tmp_path / "new/.gitignore").read_text()


@pytest.fixture
def guard():
    """Run the guard against a mock of the host's API and of the site."""
    answers = {}

    class Mock(BaseHTTPRequestHandler):
        def do_GET(self):
            token = self.headers["Authorization"] or self.headers["PRIVATE-TOKEN"] or ""
            is_api = self.path in ("/repos/a/b/pages", "/projects/7")
            assert token.endswith("mock") == is_api
            status, body = answers["api"] if is_api else (answers["site"], {})
            self.send_response(status)
            if status == 302:
                self.send_header("Location", "/auth?domain=x")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def run(host, api, site=302, **variables):
        answers.update(api=api, site=site)
        url = f"http://127.0.0.1:{server.server_port}"
        environment = {
            **dict.fromkeys(("GITHUB_API_URL", "CI_API_V4_URL", "CI_PAGES_URL"), url),
            **dict.fromkeys(("GITHUB_TOKEN", "PAGES_CHECK_TOKEN"), "mock"),
            **{"GITHUB_REPOSITORY": "a/b", "CI_PROJECT_ID": "7", **variables},
        }
        line = [sys.executable, GUARD, host]
        done = subprocess.run(line, env=environment, capture_output=True, text=True)
        assert done.returncode == 0 or done.stderr.startswith("Not published: ")
        return done.returncode == 0

    with HTTPServer(("127.0.0.1", 0), Mock) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield run
        server.shutdown()


def test_the_guard_on_github(guard):
    assert guard("github", (200, {"public": False}))
    for answer in ((200, {"public": True}), (200, {}), (200, []), (404, {}), (302, {})):
        assert not guard("github", answer)
    assert not guard("github", (200, {"public": True}), ALLOW_PUBLIC_PAGES="false")
    assert guard("github", (200, {"public": True}), ALLOW_PUBLIC_PAGES="true")


def test_the_guard_on_gitlab(guard):
    def project(level, visibility="private"):
        return 200, {"pages_access_level": level, "visibility": visibility}

    assert guard("gitlab", project("private", "public"))
    assert guard("gitlab", project("enabled"))
    for answer in (project("public"), project("enabled", "internal"), (401, {})):
        assert not guard("gitlab", answer)
    assert not guard("gitlab", project("private"), site=200)
    assert not guard("gitlab", project("private"), site=404)
    assert guard("gitlab", project("public"), ALLOW_PUBLIC_PAGES="true")


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_guides_nginx_example(tmp_path):
    """As written, but on a free loopback port, and with this test's own files."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    example = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/teams.md").read_text(), re.S)[1]
    example = example.replace("127.0.0.1:8080", f"127.0.0.1:{port}")
    example = example.replace("/srv/memory", str(tmp_path)).replace("/etc/nginx", str(tmp_path))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {tmp_path}/temp;" for kind in kinds)
    config = "daemon off; master_process off; pid pid; events {} http { access_log off;"
    write(tmp_path, {"nginx.conf": f"{config} {paths} {example} }}"})
    write(tmp_path, {"memory.htpasswd": "ann:{PLAIN}word"})
    command("build", ROOT / "site_template/sample", cwd=tmp_path)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(path, login=b"ann:word"):
        headers = {"Authorization": f"Basic {b64encode(login).decode()}"}
        try:
            request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", headers=headers)
            return opener.open(request).status
        except urllib.error.HTTPError as error:
            return error.code
        except OSError:
            return None

    nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    try:
        assert eventually(lambda: get(""), seconds=10) == 200
        assert get("projects/code-webshop") == get("catalog.json") == 200
        assert get("nothing/") == 404
        assert get("", b"ann:wrong") == get("catalog.json", b"") == 401
    finally:
        nginx.terminate()
        nginx.wait()
