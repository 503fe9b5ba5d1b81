"""The options under `agent-memory:` in mkdocs.yml."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from mkdocs.config import config_options as c
from mkdocs.config.base import BaseConfigOption, Config, ValidationError

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.settings import Checking, Pin, Policy, Settings, Source
from mkdocs_agent_memory.core.urls import segment, slugify
from mkdocs_agent_memory.privacy.withholding import globs


def refuse_unknown(given: Iterable[object], known: Iterable[str]) -> None:
    """Refuse an unknown option. MkDocs only warns, and a misspelt `exclude` would leak."""
    names = list(known)
    for key in given:
        if key not in names:
            near = difflib.get_close_matches(str(key), names, n=1)
            fix = f"Did you mean '{near[0]}'?" if near else f"The options are {', '.join(names)}."
            raise ValidationError(f"Unknown option '{key}'. {fix}")


class OptionGroup(c.SubConfig[Any]):
    """Options under one key."""

    def __init__(self, options: type[Config]) -> None:
        super().__init__()
        self.config_class = options

    def run_validation(self, value: object) -> Any:
        names = list(self.config_class())
        if not isinstance(value, Mapping):
            raise ValidationError(f"Expected keys and values. The keys are {', '.join(names)}.")
        refuse_unknown(value, names)
        return super().run_validation(value)


class Strings(BaseConfigOption[tuple[str, ...]]):
    """A list of strings. `check` raises for one that is no valid pattern."""

    def __init__(self, *default: str, check: Callable[[str], object] = str) -> None:
        super().__init__()
        self.default, self._check = default, check

    def run_validation(self, value: object) -> tuple[str, ...]:
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) and v for v in value):
            raise ValidationError('Expected a list of strings, such as ["a", "b"].')
        for number, item in enumerate(value, 1):
            try:
                self._check(item)
            except (re.error, ValueError) as error:  # the item may be a secret, so it is not shown
                reason = error.msg if isinstance(error, re.error) else "check its backslashes"
                raise ValidationError(f"Item {number} is no valid pattern: {reason}.") from None
        return tuple(value)


def _glob(pattern: str) -> object:
    return globs([pattern])


class SourceOptions(Config):
    path = c.Type(str)
    author = c.Optional(c.Type(str))


class SourceOption(OptionGroup):
    """A path, or a `path` with an `author`."""

    def __init__(self) -> None:
        super().__init__(SourceOptions)
        self.default = None

    def run_validation(self, value: object) -> Source:
        options = super().run_validation({"path": value} if isinstance(value, str) else value)
        if not options.path.strip():
            raise ValidationError("The path is empty. Name a folder.")
        base = Path(self._config_file_path or "mkdocs.yml").parent
        return Source(source_path(options.path, base), options.author)


class SourceList(c.ListOfItems[Source]):
    def run_validation(self, value: object) -> list[Source]:
        if not isinstance(value, list):
            raise ValidationError("Expected a list of folders, such as [~/.claude/projects].")
        return super().run_validation(value)


class OneOrMoreSources(SourceList):
    def run_validation(self, value: object) -> list[Source]:
        return super().run_validation(value if isinstance(value, list) else [value])


class Mount(BaseConfigOption[str]):
    def run_validation(self, value: object) -> str:
        mount = "memory" if value is None else value
        if not isinstance(mount, str) or not re.fullmatch(r"/?(?:\w[\w.-]*(?:/|$))*", mount):
            raise ValidationError('Expected a URL path such as memory or eng/memory, or "".')
        return mount.strip("/")


class OwnPath(BaseConfigOption[Path | None]):
    """A file or folder that the commands write, relative to mkdocs.yml."""

    def __init__(self, expected: str) -> None:
        super().__init__()
        self._expected = expected

    def pre_validation(self, config: Config, key_name: str) -> None:
        self._base = Path(config.config_file_path or "mkdocs.yml").parent

    def run_validation(self, value: object) -> Path | None:
        if value is None:
            return None
        if not (isinstance(value, str) and value.strip() and value.isprintable()):
            raise ValidationError(f"Expected the name of {self._expected}.")
        return source_path(value, self._base)


class ProjectUrl(BaseConfigOption[str | None]):
    def run_validation(self, value: object) -> str | None:
        if value is not None and not (isinstance(value, str) and segment(value) == value):
            example = slugify(str(value)) or "shop"
            raise ValidationError(f"Expected a lower-case name without slashes, such as {example}.")
        return value


class ProjectOptions(Config):
    name = c.Optional(c.Type(str))
    url = ProjectUrl()


class MaskOptions(Config):
    patterns = Strings(check=re.compile)
    """More things to mask."""
    allow = Strings(check=re.compile)
    """Values that are not secrets."""
    emails = c.Optional(c.Type(bool))
    ip_addresses = c.Optional(c.Type(bool))
    """True masks them all and false publishes them all. Unset, each is masked until approved."""


class HistoryOptions(Config):
    snapshots = c.Type(bool, default=True)
    """Whether `serve` records memory that is in no git repository."""
    publish_diffs = c.Type(bool, default=False)
    """Whether a published site shows old text and deleted memories."""


class CheckOptions(Config):
    disable = Strings()
    silence = c.DictOfItems(Strings(check=_glob), default={})
    """For a rule, the `project/file` paths that it leaves alone."""
    old_after_days = c.Type(int, default=Checking().old_after_days)
    fail_on = c.Optional(c.Choice(("info", "warning", "error")))
    """The severity from which a finding fails `mkdocs build --strict`."""


class Options(Config):
    sources = c.Optional(SourceList(SourceOption()))
    """Where memory is. By default, this user's agent homes."""
    fallback = c.Optional(OneOrMoreSources(SourceOption()))
    """Shown under a banner where no source has any memory."""
    mount = Mount()
    """The URL prefix. With "" the overview is the home page."""
    projects = c.DictOfItems(OptionGroup(ProjectOptions), default={})
    """Names and URLs, by a project's slug or id."""
    include = Strings(check=_glob)
    """If given, only matching `project/file` paths are published."""
    exclude = Strings(check=_glob)
    opt_in = c.Type(bool, default=False)
    """Publish only what `include` or `publish: true` names."""
    withhold_types = Strings("user")
    mask = OptionGroup(MaskOptions)
    audit = OwnPath("a file, such as audit.txt")
    """Where `agent-memory audit` keeps its answers. With it, a project needs a yes."""
    reviews = OwnPath("a folder, such as reviews")
    """Where findings, verdicts and abstracts are kept. By default, the state folder."""
    agents = c.ListOfItems(c.Choice(("qwen", "gemini", "codex", "serena", "cline")), default=[])
    """Other agents whose memory is read."""
    inferred_repositories = c.Type(bool, default=False)
    """Whether a published site reads the repositories that slugs lead to."""
    history = OptionGroup(HistoryOptions)
    checks = OptionGroup(CheckOptions)


def source_path(written: str, base: Path) -> Path:
    """Make a path absolute. Symlinks stay, since a project's URL comes from the given path."""
    return Path(os.path.abspath(base / os.path.expanduser(written)))


def parse_options(given: object, config_file: str | None) -> Options:
    options = Options(config_file_path=config_file)
    try:
        if not isinstance(given, dict):
            raise ValidationError("Expected options as keys and values.")
        refuse_unknown(given, options)
    except ValidationError as error:
        raise UserError(f"agent-memory: {error}") from None
    # Such as an unset !ENV. Reading this user's homes instead could publish the wrong memory.
    fixes = {"sources": "List a folder", "audit": "Name a file", "reviews": "Name a folder"}
    for key, fix in fixes.items():
        if key in given and given[key] is None:
            raise UserError(f"agent-memory: '{key}' is empty. {fix}, or remove the option.")
    options.load_dict(given)
    for key, problem in options.validate()[0]:
        raise UserError(f"agent-memory: option '{key}': {problem}")
    return options


def to_settings(options: Options) -> Settings:
    return Settings(
        sources=None if options.sources is None else tuple(options.sources),
        fallback=tuple(options.fallback or ()),
        audit=options.audit,
        reviews=options.reviews,
        mount=options.mount,
        agents=tuple(options.agents),
        inferred_repositories=options.inferred_repositories,
        snapshots=options.history.snapshots,
        publish_diffs=options.history.publish_diffs,
        checking=Checking(**options.checks),
        pins={key: Pin(pin.name, pin.url) for key, pin in options.projects.items()},
        policy=Policy(
            include=options.include,
            exclude=options.exclude,
            opt_in=options.opt_in,
            withhold_types=options.withhold_types,
            **options.mask,
        ),
    )
