"""Write invented memory for measurements: corpus.py OUT --projects 100 --memories 100

A memory is about 1.7 KB, with headings, lists, code and links.
Word frequencies follow Zipf's law, which decides how large a search index gets.
"""

import argparse
import random
from itertools import accumulate
from pathlib import Path

ORDINARY = "the to a and of is in it for not on with that when use before after build test run"
KINDS = {"project": 5, "feedback": 3, "reference": 1, "user": 1}


class Author:
    def __init__(self):
        self.dice = dice = random.Random(7)
        coined = (
            "".join(dice.choice("bdfgklmnprstvwzh") + dice.choice("aeiou") for _ in range(length))
            for length in dice.choices((2, 3, 4), k=30_000)
        )
        self.jargon = list(dict.fromkeys(coined))
        self.lexicon = ORDINARY.split() + self.jargon
        self.weights = list(accumulate(1 / rank for rank, _ in enumerate(self.lexicon, 1)))

    def say(self, length):
        return " ".join(self.dice.choices(self.lexicon, cum_weights=self.weights, k=length))

    def prose(self, sentences, joint=" "):
        def sentence():
            path = f" `lib/{self.dice.choice(self.jargon)}.py`" * (self.dice.random() < 0.4)
            return f"{self.say(self.dice.randrange(8, 21)).capitalize()}{path}."

        return joint.join(sentence() for _ in range(sentences))

    def memory(self, name, names):
        dice = self.dice
        kind = dice.choices(list(KINDS), list(KINDS.values()))[0]
        day = f"2026-{dice.randrange(1, 13):02}-{dice.randrange(1, 25):02}"
        text = f"---\nname: {name}\ndescription: {self.say(16)}\n"
        text += f"metadata:\n  type: {kind}\n  modified: {day}T09:30:00.000Z\n---\n\n"
        text += self.prose(3) + "\n\n"
        while dice.random() < 0.55:
            items = self.prose(3, "\n- ")
            text += f"## {self.say(3).title()}\n\n{self.prose(2)}\n\n- {items}\n\n"
        if dice.random() < 0.2:
            text += f"```bash\n{self.say(5)} --all\n{self.say(4)} | wc -l\n```\n\n"
        if dice.random() < 0.1:
            rows = "".join(f"| {self.say(2)} | {self.say(5)} |\n" for _ in range(4))
            text += f"| Name | Use |\n| - | - |\n{rows}\n"
        text += f"**Why:** {self.prose(2)}\n\n**How to apply:** {self.prose(2)}\n\n"
        others = dice.choices(names, k=dice.randrange(1, 4))
        return text + "See " + " and ".join(f"[[{other}]]" for other in others) + ".\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--projects", type=int, default=10)
    parser.add_argument("--memories", type=int, default=100, help="in each project")
    options = parser.parse_args()
    author = Author()
    for number in range(options.projects):
        folder = options.out / f"-home-dev-code-service{number:03}" / "memory"
        folder.mkdir(parents=True)
        names = ["-".join(author.dice.choices(author.jargon, k=3)) for _ in range(options.memories)]
        index = "# Memory\n\n"
        for name in names:
            (folder / f"{name}.md").write_text(author.memory(name, names), encoding="utf-8")
            index += f"- [{name.replace('-', ' ').title()}]({name}.md) — {author.say(8)}\n"
        (folder / "MEMORY.md").write_text(index, encoding="utf-8")


if __name__ == "__main__":
    main()
