"""The manual's examples run, and its links lead somewhere."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from mynews.service.install import Install
from mynews.service.records import article_record
from mynews.settings import Settings
from tests.support.click_logs import click_log, write_log
from tests.support.commands import environment
from tests.support.news import SUBJECTS, newsroom
from tests.support.serving import serving

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
SERVER = "http://127.0.0.1:8000"
INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def examples(page, language):
    """The page's blocks in one language as one program, without those marked as not run."""
    blocks = re.findall(rf"(<!-- not run.*\n)?```{language}\n((?s:.*?))```", page.read_text())
    return "\n".join(code for excused, code in blocks if not excused)


def lay_out_files(folder):
    for name in ("clicks", "notes"):
        (folder / name).mkdir()
    write_log(click_log(), folder / "clicks")
    for number, words in enumerate(list(SUBJECTS.values())[:2]):
        (folder / "notes" / f"{number}.md").write_text(f"# Notes\n\nOn the {words}.")
    records = (json.dumps(article_record(article)) for article in newsroom())
    (folder / "stream.jsonl").write_text("\n".join(records))


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, language) for page in PAGES for language in INTERPRETERS if examples(page, language)],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_examples_run(page, language, tmp_path):
    lay_out_files(tmp_path)
    settings, program = Settings(home=tmp_path / "home"), examples(page, language)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with ExitStack() as stack:
        if SERVER in program:
            install = stack.enter_context(Install(settings))
            program = program.replace(SERVER, stack.enter_context(serving(install)))
        finished = subprocess.run(
            [*INTERPRETERS[language], program],
            cwd=tmp_path,
            env=environment(settings) | {"PATH": path},
            capture_output=True,
            text=True,
        )
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
