"""Measure the masker's recall, false hits and speed. No secret is printed.

python benchmarks/masking.py FOLDER [--hostile]

FOLDER holds real memory. Its hits are listed by place, for you to judge.
"""

import argparse
import sys
import time
from pathlib import Path

from mkdocs_agent_memory.masking import Scanner, personal_details, personal_edits

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.secrets import DEVELOPMENT, HELD_OUT, cases

SCANNER = Scanner()
SEEDS = range(100, 120)
HOSTILE = [
    *("a", "a1", " ", "\n", "-", "|", "1.", "a:", "a@", "a.", "\\", "/", "é"),
    *("key", "key=", "password ", "password: ", 'token="', "pass_", "pw for a ", "secret=$("),
    *("_eyJ", "eyJa1.", "sk-", "sk-1-", "ghp_", "://a:", "://", "a:@tcp(", "bearer ", "?sig="),
    *("authorization:", "cookie sid=", "curl -u ", "mysql ", "mongo -", " login ", "creds for a "),
    *("| password ", "| key |\n|-|\n", "private-", "Comment: -----BEGIN " + "PRIVATE KEY-----\n"),
    *("#\n", "# key\n \n", "token a1B2c3D4 ", "echo a |sudo -S", "auth=('", "password=a1b2c3;a="),
    *("passwords:\n", "keys:\n- a\n", "# key\n\n", "密码 ", "senha a ", "pin ", "zip ", "\\_"),
    *(
        "unlock a ",
        "password\nis ",
        "login for a ",
        " -a ",
        "echo 'a' ",
        "admin / ",
        "('",
        "net use ",
    ),
    *("Aa1!", "aB", "a/a123456 ", "`a`/`", "(1", "+1 ", "1234-", "abcd:", "password a1b2c3d4 "),
    *("otp_code1 ", "| password |\n|-|\n", "a=", " -u ", "x@y.zz / ", "aaaa1111 "),
    *("| aB3dE5fG ", "| aB3dE5fG |\n|-|\n"),
    *("/home/", "C:\\Users\\a b ", "-home-", "session -0000-0000-", "::1", "1.1.1.1 "),
]


def recall(title, contexts):
    tried = [case for seed in SEEDS for case in cases(contexts, seed)]
    missed = [case.name for case in tried if not is_covered(case)]
    print(
        f"Recall, {title}: {1 - len(missed) / len(tried):.1%} "
        f"({len(contexts)} contexts, {len(SEEDS)} secrets each)"
    )
    for name in dict.fromkeys(missed):
        print(f"  missed {missed.count(name)}: {name}")


def is_covered(case):
    """A secret counts as found only if all of it is masked."""
    start = case.text.index(case.secret)
    end = start + len(case.secret)
    return any(hit.start <= start and end <= hit.end for hit in SCANNER.find(case.text))


def real_hits(texts):
    hits = [(path, hit) for path, text in texts.items() for hit in SCANNER.find(text)]
    print(f"Hits: {100 * len(hits) / len(texts):.2f} per 100 files ({len(texts)} files)")
    numbers = {path: number for number, path in enumerate(texts, 1)}
    for path, hit in hits:
        line = texts[path].count("\n", 0, hit.start) + 1
        name = f"file {numbers[path]}" if SCANNER.find(str(path)) else path
        print(f"  {name}:{line}: {hit.kind}")


def cpu_seconds(texts, *, details=False):
    start = time.process_time()
    for text in texts:
        SCANNER.find(text)
        personal_edits(text)
        if details:
            personal_details(text)
    return time.process_time() - start


def hostile():
    """Linear cost shows as a growth near 4 when the text is four times as long."""
    rows = []
    for unit in HOSTILE:
        small, large = (
            cpu_seconds([unit * (size // len(unit))], details=True) for size in (250_000, 1_000_000)
        )
        rows.append((large, large / max(small, 0.001), unit))
    print(f"Slowest of {len(rows)} hostile texts of 1 MB:")
    for seconds, growth, unit in sorted(rows, reverse=True)[:5]:
        print(f"  {seconds:.2f} s, {growth:.1f} times the cost of 250 kB: {unit!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hostile", action="store_true", help="also time repetitive 1 MB texts")
    args = parser.parse_args()
    paths = sorted(args.folder.rglob("*.md"))
    if not paths:
        parser.error(f"{args.folder} holds no Markdown file")
    texts = {path: path.read_text(encoding="utf-8", errors="replace") for path in paths}
    recall("development cases", DEVELOPMENT["masked"] + DEVELOPMENT["imperfect"])
    recall("held-out cases", HELD_OUT["secrets"])
    mistaken = [text for text in HELD_OUT["harmless"] if SCANNER.find(text)]
    print(f"False hits: {len(mistaken)} of {len(HELD_OUT['harmless'])} held-out harmless lines")
    real_hits(texts)
    size = sum(map(len, texts.values())) / len(texts)
    each = min(cpu_seconds(texts.values()) for _ in range(3)) / len(texts)
    print(f"CPU: {each * 1e3:.3f} ms per file of {size:,.0f} characters on average")
    print(f"CPU: {cpu_seconds(['Use uv for installs'] * 10_000) * 100:.1f} µs per short title")
    if args.hostile:
        hostile()


if __name__ == "__main__":
    main()
