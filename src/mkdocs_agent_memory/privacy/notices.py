"""Lines for the terminal about privacy rules that may not do what their author meant."""

from collections.abc import Iterator, Sequence

from mkdocs_agent_memory.model.frontmatter import Problem
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.source import Note
from mkdocs_agent_memory.privacy.passages import unclosed_line
from mkdocs_agent_memory.privacy.sections import about_the_user
from mkdocs_agent_memory.privacy.withholding import Rules, globs, stray_flags, unclear_flags


def file_notices(note: Note, name: str, is_hidden: bool, has_passages: bool) -> Iterator[str]:
    """The checks never see a hidden file, so its doubtful flags are told here."""
    if has_passages and (line := unclosed_line(note.body)):
        yield (
            f"{name}:{line}: this private passage is never closed, "
            "so the rest of the file is withheld."
        )
    for problem in flag_problems(note) if is_hidden else ():
        yield f"{name}:{problem.line}: frontmatter: {problem.message}"


def section_notices(note: Note, name: str, policy: Policy) -> Iterator[str]:
    """Name each section that is withheld for its heading alone."""
    for section in about_the_user(note) if "user" in map(str.lower, policy.withhold_types) else ():
        line = note.body.lines[note.body.value.count("\n", 0, section.start)]
        yield f"{name}:{line}: this section is withheld, as its heading is about the user."


def flag_problems(note: Note) -> Iterator[Problem]:
    for key in unclear_flags(note):
        yield Problem(1, f"`{key}` is neither true nor false, so the file is withheld")
    for line, key, _ in stray_flags(note):
        yield Problem(line, f"`{key}` stands outside the frontmatter")


def unused_patterns(policy: Policy, names: Sequence[tuple[Rules, str]]) -> Report:
    """`names` has every file that was judged, with its rules."""
    notices = []
    for pattern in (*policy.include, *policy.exclude):
        spec = globs([pattern.removeprefix("!")])
        if not any(rules.matches(spec, name) for rules, name in names):
            notices.append(f"The pattern '{pattern}' matches no file.")
    return Report(notices=tuple(notices))
