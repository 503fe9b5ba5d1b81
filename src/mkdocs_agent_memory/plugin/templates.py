"""Spare each build the work that MkDocs repeats on the theme's templates."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.theme import Theme


class _Loader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Pass over the dot folders, which MkDocs ignores. Material has 14,000 icons in one."""
        tops = ((Path(one), top) for one in self.searchpath for top in Path(one).glob("[!.]*"))
        paths = ((root, path) for root, top in tops for path in (top, *top.glob("**/*")))
        return sorted({path.relative_to(root).as_posix() for root, path in paths if path.is_file()})


class _Compiled(BytecodeCache):
    """Jinja checks each template against its source, so an edited override is compiled again."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key in self._code:
            bucket.bytecode_from_string(self._code[bucket.key])

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _Compiled()


def speed_up(theme: Theme) -> None:
    """Give the theme's environment a quicker list of templates, and the compiled ones."""
    make = theme.get_env

    def get_env() -> Environment:
        env = make()
        env.bytecode_cache = env.bytecode_cache or _COMPILED
        if type(env.loader) is FileSystemLoader:
            env.loader = _Loader(env.loader.searchpath)
        return env

    theme.get_env = get_env  # type: ignore[method-assign]
