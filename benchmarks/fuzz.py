"""Fuzz a reader: python benchmarks/fuzz.py frontmatter|wiki_links [libFuzzer's options]

Needs `pip install atheris`. Add what it finds to tests/stress/test_hostile.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["mkdocs_agent_memory", "markdown_it"]):
    from stress import invariants

SEEDS = {
    "frontmatter": [
        "name: 'A b'\ndescription: >-\n  c\n  d\nmetadata:\n  type: user\n@@tags: [a, {b: 1.5}]",
        '---\nx: "a\\u00e9\n  b" # c\nl:\n- a\n- k: |+\n    v\n...\n\n# Title\n\n```\n---\n',
        "? a\n: &b !!int 0x1f\n<<: *b\n\tpublish = no\n@@d: 2026-01-02\ne: .inf",
    ],
    "wiki_links": [
        "[[a#b|c]] ![[d]] [[#e]] `[[f]]` [g [[h]]](i.md) [[ -f x ]] \\[[j]] [[k%20&amp;|<script>]]",
        "> [!NOTE]\n> - [ ] [[a|b\n>\tc]]\n\n| [[a\\|b]] | `|` |\n|-|-|\n| [[c|d]] | e | [[f]] |",
        "# [[a]] #\n[[b]]\n===\n**Why:** [[c]]\n<details><summary>[[d]]</summary>\n\n[r]: e\n[r]",
    ],
}
WORDS = ["[[", "]]", "![[", "\\|", "\n---\n", "\n\n", "\n  ", "\n- ", "\n> ", ": ", "private", "@@"]
WORDS += ["\xa0", "\x85", "\u2028", "\u3000", "\ufeff", "\u05d0", "\u0130", "\f", "\x1c", "\\ud800"]


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in SEEDS:
        sys.exit(__doc__)
    program, target, *options = sys.argv
    check = getattr(invariants, target)
    # libFuzzer ends the process itself, so the corpus stays, and the next run goes on from it.
    folder = Path(tempfile.gettempdir(), "agent-memory-fuzz", target)
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed.encode())
    words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words), encoding="ascii")
    defaults = ["-max_total_time=90", "-max_len=300", "-timeout=10", "-verbosity=0"]
    defaults += ["-print_final_stats=1", f"-dict={folder}/words", f"-artifact_prefix={folder}/"]
    atheris.Setup(
        [program, *defaults, *options, str(folder / "corpus")],
        lambda data: check(data.decode(errors="ignore")),
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
