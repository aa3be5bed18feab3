"""The papers' pages point at code and tests that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["paper-interest-tree.md", "paper-context-map.md"]


def quoted_in(page, column):
    """What stands between backticks in one column of the page's table of equations."""
    table = (ROOT / "docs" / page).read_text("utf-8").partition("| In the paper |")[2]
    rows = table.partition("\n\n")[0].splitlines()[2:]
    names = [name for row in rows for name in re.findall("`(.+?)`", row.split("|")[column])]
    assert names
    return names


def missing(names, folder):
    """A name is a path, a definition or a test. An ellipsis stands for the rest of it."""
    files = list((ROOT / folder).rglob("*.py"))
    source = "\n".join(file.read_text("utf-8") for file in files)
    defined = set(re.findall(r"(?:def|class) (\w+)", source))

    def exists(name):
        if name.endswith((".py", "/")):
            return any(f"/{name}" in file.as_posix() for file in files)
        if name.endswith("…"):
            return any(each.startswith(f"test_{name[:-1]}") for each in defined)
        return f"test_{name}" in defined or defined.issuperset(name.split("."))

    return [name for name in names if not exists(name)]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(("column", "folder"), [(2, "src"), (3, "tests")])
def test_all_that_a_table_of_equations_names_exists(page, column, folder):
    assert missing(quoted_in(page, column), folder) == []
