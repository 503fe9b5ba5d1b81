"""Print the public surface of the installed version, one fact on each line.

It works in the current folder, on the example's memory. Only what users can reach is used.
"""

import inspect
import json
import sys
from importlib.metadata import entry_points
from pathlib import Path

import click
from click.testing import CliRunner

import mkdocs_agent_memory as package

JSON_COMMANDS = (
    "list projects --format json",
    "show shop/deploy projects --format json",
    "check projects --fail-on never --format json",
    "check projects --fail-on never --format sarif",
    "changes projects --since 2000-01-01 --diff --format json",
    "snapshot projects --format json",
    "collect team projects --author Ann --all-projects --format json",
    "context repository --agent codex --format json",
    "export projects --format notes",
)


def signature(name, function):
    parameters = list(inspect.signature(function).parameters.values())
    needed = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"python {name} needs ({', '.join(needed)})"
    for place, parameter in enumerate(parameters):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"python {name} takes {parameter.name} at {place}"
        if parameter.default is not parameter.empty:
            yield f"python {name} takes {parameter.name}={parameter.default!r}"


def attributes(name, value):
    for attribute in dir(value):
        if attribute[0] != "_" and not hasattr(tuple, attribute) and not hasattr(list, attribute):
            yield f"python {name} has {attribute}"


def python():
    for name in package.__all__:
        exported = getattr(package, name)
        yield f"python {name}"
        if not inspect.isclass(exported):
            yield from signature(name, exported)
            continue
        for method, function in inspect.getmembers(exported, inspect.isroutine):
            if method[0] != "_":
                yield from signature(f"{name}.{method}", function)
    root, slug = package.MemoryRoot.at("projects"), "-home-dev-shop"
    context = package.load_instructions("repository")
    yield from attributes("projects()", root.projects())
    yield from attributes("projects()[0]", root.projects()[0])
    yield from attributes("list()[0]", root.list(slug)[0])
    yield from attributes("get()", root.get(slug, "deploy"))
    yield from attributes("load_instructions()", context)
    yield from attributes("load_instructions().layers[0]", context.layers[0])


def options(schema, prefix=""):
    for name, option in schema._schema:
        yield f"option {prefix}{name}"
        while inner := getattr(option, "option_type", None) or vars(option).get("option"):
            option = inner
        yield from (f"option {prefix}{name} takes {c}" for c in getattr(option, "choices", ()))
        if group := getattr(option, "config_class", None):
            yield from options(group, f"{prefix}{name}.")


def commands(main):
    for name in main.list_commands(click.Context(main)):
        parameters = main.get_command(click.Context(main), name).params
        arguments = [p for p in parameters if isinstance(p, click.Argument)]
        flags = [p for p in parameters if isinstance(p, click.Option)]
        yield f"command {name} needs ({', '.join(p.opts[-1] for p in flags if p.required)})"
        yield f"command {name} needs {sum(p.required for p in arguments)} arguments"
        yield from (f"command {name} takes {p.nargs} at {at}" for at, p in enumerate(arguments))
        for option in flags:
            for flag in option.opts:
                yield f"command {name} {flag}{'' if option.is_flag else ' VALUE'}"
                yield from (
                    f"command {name} {flag} {c}" for c in getattr(option.type, "choices", ())
                )


def fields(path, value):
    yield path
    if value is not None:
        yield f"{path} is {type(value).__name__}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from fields(f"{path}[]", inner)


def run(line):
    done = CliRunner().invoke(installed("console_scripts"), line.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def outputs():
    for line in JSON_COMMANDS:
        yield from fields(f"json {line.split()[0]} {line.split()[-1]}: ", json.loads(run(line)))
    run("build --source projects --source repository")
    yield from fields("json catalog: ", json.loads(Path("site/catalog.json").read_bytes()))
    for path in Path("site").rglob("*"):
        if path.suffix in (".html", ".md", ".txt", ".xml") and "assets" not in path.parts:
            yield f"url {path.relative_to('site').as_posix()}"


def installed(group):
    return entry_points(group=group)["agent-memory"].load()


if __name__ == "__main__":
    facts = {
        *python(),
        *options(installed("mkdocs.plugins").config_class),
        *commands(installed("console_scripts")),
        *outputs(),
    }
    sys.stdout.buffer.write("".join(f"{fact}\n" for fact in sorted(facts)).encode())
