"""The options, once validated, in a form that needs no MkDocs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs_agent_memory.core.storage import state_folder


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    author: str | None = None


@dataclass(frozen=True, slots=True)
class Pin:
    """What the config says about one project."""

    name: str | None = None
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Policy:
    """What is withheld and masked."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    opt_in: bool = False
    withhold_types: tuple[str, ...] = ("user",)
    patterns: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    emails: bool | None = None
    ip_addresses: bool | None = None
    """True masks them all, False publishes them all, and None masks each until it is approved."""
    approved: frozenset[str] = frozenset()
    """The keys of the values, domains and ranges that the audit approves."""
    overruled: frozenset[str] = frozenset()
    """The keys of the values that stay masked although they are approved."""
    sensitive: frozenset[str] = frozenset()
    """The keys of the passages that hold their files back until they are approved."""
    salt: str = field(default="", repr=False)
    """This machine's, with which the keys of its own memory's passages are made."""

    @property
    def withholds_user(self) -> bool:
        return "user" in map(str.lower, self.withhold_types)


@dataclass(frozen=True, slots=True)
class Checking:
    """Which findings are reported."""

    disable: tuple[str, ...] = ()
    silence: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a rule, globs over `project/file`."""
    old_after_days: int = 180
    fail_on: str | None = None
    """The severity from which a finding fails `mkdocs build --strict`."""


@dataclass(frozen=True, slots=True)
class Settings:
    sources: tuple[Source, ...] | None = None
    """None stands for this user's agent homes."""
    fallback: tuple[Source, ...] = ()
    pins: Mapping[str, Pin] = field(default_factory=dict)
    policy: Policy = Policy()
    audit: Path | None = None
    """The file of answers. The pipeline reads it into the policy."""
    reviews: Path | None = None
    mount: str = "memory"
    agents: tuple[str, ...] = ()
    """Other agents whose homes are read."""
    inferred_repositories: bool = False
    """Whether a published site reads the repositories that slugs lead to."""
    snapshots: bool = True
    publish_diffs: bool = False
    checking: Checking = Checking()

    @property
    def reviews_folder(self) -> Path:
        """Return where findings, verdicts and abstracts are kept."""
        return self.reviews or state_folder() / "reviews"
