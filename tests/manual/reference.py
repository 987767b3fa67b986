"""Writes the part of docs/reference.md that the program and the catalog can tell."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from harness.instance import Instance
from harness.paths import ROOT

PAGE = ROOT / "docs/reference.md"
MARK = "<!-- `make reference` writes the rest of this page. -->\n"
ROLE_COMMANDS = ("up", "gateway", "keeper", "worker")

CATALOG_SECTIONS = [
    (
        "SQL settings",
        "Change these with `SET`.",
        ("Setting", "Default", "Set by", "Meaning"),
        """SELECT '`' || name || '`', boot_val, context, short_desc FROM pg_settings
           WHERE name LIKE 'gobble.%' ORDER BY name COLLATE "C" """,
    ),
    (
        "Policy",
        "Change a dataset's with [`gobble.set_policy`](catalog.md#policy).",
        ("Key", "Default", "Meaning"),
        """SELECT '`' || name || '`', '`' || default_value::text || '`', meaning
           FROM gobble.policy_key ORDER BY name COLLATE "C" """,
    ),
    (
        "Quotas",
        "A tenant has none until [`gobble tenant set`](tenants.md#quotas).",
        ("Quota", "Unit", "Meaning"),
        """SELECT '`' || name || '`', unit, meaning FROM gobble.quota_key
           ORDER BY name COLLATE "C" """,
    ),
]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])


def helps(instance: Instance) -> dict[str, str]:
    """What each command prints for --help."""
    listing = instance.run("--help").stdout.split("Commands:")[1].split("Example:")[0]
    return {name: instance.run(name, "--help").stdout for name in re.findall(r"\n  (\S+)", listing)}


def options(text: str) -> dict[str, str]:
    """The meaning of each, by its spelling, as in `--dir DIR`."""
    return dict(re.findall(r"(?m)^  (--\S+(?: [A-Z][A-Z:]*\b)?) +(.*)", text))


def is_setting(instance: Instance, option: str) -> bool:
    """Only a setting's variable is read, and none may hold a line break."""
    variable = "GOBBLE_" + option.split()[0][2:].upper().replace("-", "_")
    trial = Instance(instance.folder.parent, environment={variable: "\n"})
    return f"{variable}: " in trial.run("generate", "0", check=False).stderr


def command_section(name: str, text: str, told_elsewhere: Iterable[str]) -> str:
    summary, usage = text.split("\n\n")[:2]
    parts = [f"### {name}", f"`{usage.removeprefix('Usage: ')}`", summary]
    own = [(f"`{o}`", meaning) for o, meaning in options(text).items() if o not in told_elsewhere]
    return "\n\n".join([*parts, table(("Option", "Meaning"), own)] if own else parts)


def program_sections(instance: Instance) -> list[str]:
    texts = helps(instance)
    taken = {name: options(text) for name, text in texts.items()}
    common = {o: m for o, m in taken["up"].items() if all(o in own for own in taken.values())}
    of_roles = {o: meaning for name in ROLE_COMMANDS for o, meaning in taken[name].items()}
    settings = {o: meaning for o, meaning in of_roles.items() if is_setting(instance, o)}

    def takers(option: str) -> str:
        return ", ".join(name for name in taken if option in taken[name])

    return [
        "## Commands",
        "Each takes these options, and the [settings](#settings) that name it.",
        table(("Option", "Meaning"), [(f"`{o}`", meaning) for o, meaning in common.items()]),
        *(command_section(name, text, common | settings) for name, text in texts.items()),
        "## Settings",
        "Each is also [a variable, or a line of the settings file](operating.md#settings).",
        table(
            ("Flag", "Taken by", "Meaning"),
            [(f"`{o}`", takers(o), meaning) for o, meaning in settings.items()],
        ),
    ]


def render(instance: Instance) -> str:
    """The whole page."""
    sections = program_sections(instance)
    with instance.connect(admin=True) as connection:
        connection.execute("LOAD 'gobble'")
        for title, introduction, headings, sql in CATALOG_SECTIONS:
            rows = connection.execute(sql.encode()).fetchall()
            sections += [f"## {title}", introduction, table(headings, rows)]

    written, _ = PAGE.read_text().split(MARK)
    return f"{written}{MARK}\n" + "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, closing(Instance(Path(home))) as scratch:
        scratch.up()
        PAGE.write_text(render(scratch))
