import pytest
from support.secrets import Secrets

from mkdocs_agent_memory.model.text import MASKED, Text
from mkdocs_agent_memory.privacy.masking import personal_edits

UUID = Secrets().uuid()


@pytest.fixture(autouse=True)
def own_home(monkeypatch):
    monkeypatch.setenv("HOME", "/srv/people/jo.doe")


def publish(text, asked=False):
    return Text.of(text).edit(personal_edits(text, emails=asked, addresses=asked)).value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see /home/u/x.", "see ~/x."),
        ("in /Users/jane.doe.", "in ~."),
        ("`/root/.ssh`", "`~/.ssh`"),
        (r"C:\Users\u\src", r"~\src"),
        (r"c:\users\Jane Doe\src", r"~\src"),
        (r"C:\Users\u and more", "~ and more"),
        (r'"C:\\Users\\u\\src"', r'"~\\src"'),
        ("C:/Users/u/src", "~/src"),
        ("/mnt/c/Users/u/src /c/Users/u", "~/src ~"),
        (r"\\wsl$\Ubuntu\home\u\src", r"~\src"),
        ("file:///home/u/a", "file://~/a"),
        ("file:///C:/Users/u/a", "file:///~/a"),
        ("PATH=/home/u/bin:/home/v/bin -I/home/u/inc", "PATH=~/bin:~/bin -I~/inc"),
        ("scp nas:/home/josé/a .", "scp nas:~/a ."),
        ("_/home/u/x_", "_~/x_"),
        ("/srv/people/jo.doe/code", "~/code"),
        ("/backup/srv/people/jo.doe/code", "/backup~/code"),
        ("~/.claude/projects/-home-jane-code-x", "~/.claude/projects/~-code-x"),
        ("projects/C--Users-jane-code", "projects/~-code"),
        ("projects/-srv-people-jo-doe-code", "projects/~-code"),
        (f"Found in session {UUID}.", "Found in session."),
        (f"Found in session `{UUID}`.", "Found in session."),
        (f"originSessionId: {UUID}", "originSessionId:"),
        (f"**Session ID:** {UUID}", "**Session ID:**"),
        (f'"session_id": "{UUID}"', '"session_id": ""'),
        (f"sessions {UUID}, {UUID} and {UUID} agree", "sessions agree"),
        (f"claude --resume {UUID}", "claude --resume"),
        (f"logs/{UUID}.jsonl", "logs/.jsonl"),
    ],
)
def test_homes_and_session_ids_go(text, expected):
    assert publish(text) == expected
    assert publish(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "https://example.com/home/page https://example.com/Users/7 http://localhost:80/root/a",
        "src/home/index.ts ./home/a ../root/b ${BASE}/home/c https://example.com/#/home/page",
        "/rootfs /root.txt /home/ /Users/Shared/x /home/$USER /srv/people/jo.doesburg",
        "my-home-page --home-dir",
        f"tenant {UUID}",
        "git@example.com:a/b.git react@18.2.0 logo@2x.png",
        "127.0.0.1 0.0.0.0 ::1 255.255.255.0",
        "v1.2.3.4 version 1.2.3.4 pkg==1.2.3.4 1.2.3.4.5 10.0.19041.1",
        "std::vec Face::add items[1::2] 12:30:45 aa:bb:cc:dd:ee:ff",
    ],
)
def test_lookalikes_stay(text):
    assert publish(text, asked=True) == text


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("Ask {}.", "jo.doe+ci@mail.example.org"),
        ("<{}>", "jo@example.com"),
        ("ssh {}:22", "192.0.2.7"),
        ("net {}/24.", "198.51.100.0"),
        ("http://[{}]:80", "2001:db8::7"),
        ("at {}.", "2001:db8:0:1:2:3:4:5"),
        ("addr:{}", "fe80::1"),
    ],
)
def test_addresses_go_only_when_asked(template, value):
    text = template.format(value)
    assert publish(text) == text
    assert publish(text, asked=True) == template.format(MASKED)


def test_a_home_of_slash_changes_nothing(monkeypatch):
    monkeypatch.setenv("HOME", "/")
    assert publish("/ and /etc - x") == "/ and /etc - x"
