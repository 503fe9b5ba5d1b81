import pytest
from support.secrets import Secrets

from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.text import MASKED, Text
from mkdocs_agent_memory.masking import EMAIL, IP_ADDRESS, PHONE, Detail, personal_details
from mkdocs_agent_memory.privacy.cleaning import Cleaner

UUID = Secrets().uuid()


@pytest.fixture(autouse=True)
def own_home(monkeypatch):
    monkeypatch.setenv("HOME", "/srv/people/jo.doe")


def publish(text, asked=False):
    cleaner = Cleaner(Policy(emails=asked, ip_addresses=asked), published=True)
    return cleaner.text(Text.of(text)).text.value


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


@pytest.mark.parametrize(
    ("kind", "template", "value"),
    [
        (EMAIL, "Write to **{}**.", "jo.doe+ci@mail.shop.test"),
        (EMAIL, "Write to _{}_.", r"jo\_doe@shop.test"),
        (EMAIL, "[Jo](mailto:{})", "jo%40shop.test"),
        (EMAIL, "<p>{}</p>", "jo&#64;shop.test"),
        (EMAIL, "연락처는{}으로", "jo@shop.test"),
        (IP_ADDRESS, "ssh root@{}", "10.0.0.4"),
        (IP_ADDRESS, "http://{}:8080/x", "100.64.3.21"),
        (IP_ADDRESS, "nginx 1.25.3, host {}", "5.10.0.84"),
        (IP_ADDRESS, "nginx 1.25.3, oslo {}:22", "5.10.0.84"),
        (IP_ADDRESS, "nginx 1.25.3, oslo {}", "5.10.40.84"),
        (IP_ADDRESS, "Moved from 5.9.1.78 to {}", "5.10.0.84"),
        (IP_ADDRESS, "Pinned api {}", "5.10.0.84"),
        (IP_ADDRESS, "Jupyter kernel {}", "10.0.0.4"),
        (IP_ADDRESS, "oslo {}, since May", "5.10.0.84"),
        (IP_ADDRESS, "at {}.", "fd7a:115c:a1e0::7"),
        (PHONE, "Jo ({})", "212-555-0142"),
        (PHONE, "Jo | {} | NYC", "(212) 555-0142"),
        (PHONE, "Jo, {}.", "+1 (212) 555-0142"),
        (PHONE, "to: {}", "+12125550142"),
        (PHONE, "Büro {}", "+44 20 7946 0958"),
        (PHONE, "문자({} LMS)", "010-5550-0142"),
        (PHONE, "au {}", "06 39 98 01 42"),
        (PHONE, "Jo, {} ext 12", "0755-55501420"),
        (PHONE, "WeChat: {}", "13855501420"),
        (PHONE, "hotline {}, email", "0905550142"),
    ],
)
def test_a_detail_comes_with_its_span_and_kind(kind, template, value):
    start = template.index("{}")
    assert personal_details(template.format(value)) == [Detail(start, start + len(value), kind)]


@pytest.mark.parametrize(
    "text",
    [
        "git@example.com:a/b.git noreply@shop.test react@18.2.0 logo@2x.png ci.yml@v0.1.88",
        "127.0.0.1 tool 1.1.0.27 §13.3.1.2 pkg==4.13.0.92",
        "numpy 1.26.4 + opencv 4.10.0.84",
        "Upgraded from 4.8.1.78 to 4.10.0.84 on WSL kernel 5.15.153.1",
        "opencv-python 4.11.0.86, numpy 2.1",
        "2026-01-14 2026-01-14 10:30:00 14.01.2026 1736848200 20260114103000 001.002.003",
        "100 200 300 400, 1 000 000 000, +0.123456789, +1200 -300, 123456789012, 0.5 1000 2000",
        f"{UUID} order-212-555-0142 ISBN 978-0-306-40615-7 +37.774929 -122.419416",
    ],
)
def test_what_identifies_nobody_is_no_detail(text):
    assert personal_details(text) == []
