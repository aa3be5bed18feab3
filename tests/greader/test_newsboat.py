"""Newsboat itself, in a terminal."""

import os
import re
import select
import shutil
import subprocess
import time

import pytest

from mynews.domain.times import now
from mynews.service.reading import editions, marking, preferences
from tests.support.readers import PASSWORD, events_of, follow, stories


@pytest.fixture
def newsboat(address, tmp_path):
    if not shutil.which("newsboat"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Newsboat is not installed")
    (tmp_path / "urls").touch()
    (tmp_path / "config").write_text(
        f'urls-source "feedhq"\nfeedhq-url "{address}"\nfeedhq-show-special-feeds no\n'
        f'feedhq-login "ann"\nfeedhq-password "{PASSWORD}"\narticlelist-format "%t"\n'
    )
    command = ["newsboat", "-C", "config", "-u", "urls", "-c", "cache"]
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
    environment |= {"TERM": "vt100", "LINES": "50", "COLUMNS": "120"}
    return lambda *arguments, **options: subprocess.Popen(
        [*command, *arguments], cwd=tmp_path, env=environment, **options
    )


def unread(newsboat):
    with newsboat("-x", "reload", "print-unread", stdout=subprocess.PIPE, text=True) as process:
        return int(process.communicate(timeout=30)[0].split()[0])


def press(terminal, keys, until):
    """Send keys, and return the text that is drawn until a condition on it holds."""
    os.write(terminal, keys.encode())
    drawn, deadline = b"", time.monotonic() + 20
    while not until(
        text := re.sub(r"(\x1b[\[(][0-9;?]*\w|[\s\x0f])+", " ", drawn.decode("latin-1"))
    ):
        assert time.monotonic() < deadline, text
        if select.select([terminal], [], [], 0.05)[0]:
            drawn += os.read(terminal, 65536)
    return text


def test_newsboat_shows_the_edition_in_rank_order_and_its_read_marks_come_back(install, newsboat):
    follow(install, "ann", "wire", stories(each=3, at=now()), at=now())
    preferences.change(install, "ann", size=8)
    assert unread(newsboat) == 15 + 8
    ranked = [item.article for item in editions.current(install, "ann", now()).items]
    # Only part of a title may be redrawn, and its second word is its own.
    words = [article.title.split()[1] for article in ranked]

    terminal, its_end = os.openpty()
    with newsboat(stdin=its_end, stdout=its_end, stderr=its_end) as process:
        try:
            press(terminal, "", lambda text: "MyNews edition" in text)
            screen = press(terminal, "\r", lambda text: all(word in text for word in words))
            assert sorted(words, key=screen.index) == words
            press(terminal, "\r", lambda text: "More like this" in text)
            press(terminal, "q", lambda _: events_of(install, "ann", "read"))
            press(terminal, "Q", lambda _: process.poll() is not None)
        finally:
            process.kill()
            os.close(terminal)
            os.close(its_end)
    assert [event.article for event in events_of(install, "ann", "read")] == [ranked[0].id]

    marking.opened(install, "ann", ranked[1].id, now())
    assert unread(newsboat) == 15 + 8 - 2 * 2  # each is read in the edition and in its own feed
