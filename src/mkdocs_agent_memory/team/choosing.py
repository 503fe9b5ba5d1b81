"""Which sources and projects a run collects."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.library import Holding, Library, Note
from mkdocs_agent_memory.model.settings import Policy, Settings
from mkdocs_agent_memory.privacy.judging import Judged
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.privacy.view import Part
from mkdocs_agent_memory.privacy.withholding import Rules
from mkdocs_agent_memory.sources.walk import real


def own_settings(settings: Settings, team: Path) -> Settings:
    """The team's mkdocs.yml gives the rules, but its sources are those of the team's site."""
    is_teams = any(real(source.path) == real(team) for source in settings.sources or ())
    return replace(settings, sources=None) if is_teams else settings


def choose(library: Library, names: Sequence[str], earlier: Collection[str]) -> list[str]:
    """The identities to remember. An earlier choice stands for projects of other sources."""
    chosen = set(earlier).difference(*map(identities, library.holdings))
    for name in names:
        found = [holding for holding in library.holdings if holding.id == name] or [
            holding
            for holding in library.holdings
            if name.casefold() in map(str.casefold, holding.aliases)
        ]
        if len(found) != 1:
            ids = ", ".join(holding.id for holding in found or library.holdings) or "none"
            problem = "Several projects are" if found else "No project is"
            raise UserError(f"{problem} called '{name}'. Choose from: {ids}.")
        chosen |= identities(found[0])
    return sorted(chosen)


def identities(holding: Holding) -> set[str]:
    return {shelf.folder.claim.identities[0] for shelf in holding.shelves}


class ChoiceScreen(Screen):
    """Withholds the projects that were not chosen, so that no link to them names a memory."""

    def __init__(self, library: Library, policy: Policy, choice: Collection[str] | None) -> None:
        self._unchosen = {
            note.path
            for holding in library.holdings
            if choice is not None and identities(holding).isdisjoint(choice)
            for shelf in holding.shelves
            for note in shelf.notes
        }
        super().__init__(library, policy, published=True)

    def judged(self, rules: Rules, part: Part, note: Note) -> Judged:
        judged = super().judged(rules, part, note)
        is_left = note.path in self._unchosen
        return judged._replace(reason="a project that is not chosen") if is_left else judged
