"""What grows with history: a household's database, its pages, imports and exports.

    python -m benchmarks.growth [--keep FOLDER] [--only PART ...]

Times are CPU time. The household is `benchmarks.household`.
"""

import argparse
import json
import shutil
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import time_machine

from benchmarks import household, library
from benchmarks.library import READER, TIDY
from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake import imports
from mynews.settings import Settings
from tests.support.pages import Visitor

DAYS = (183, 365, 548, 730)
PAGES = ("/", "/latest", "/latest?all=1", "/history", "/starred", "/interests", "/feeds")
_BYTES = """
    SELECT coalesce(tbl_name, name), sum(pgsize) FROM dbstat LEFT JOIN sqlite_schema USING (name)
    GROUP BY 1
"""


def settings_at(home: Path) -> Settings:
    return Settings(home=home, database_url="", encoder="lexical")


def build(kept: Path) -> None:
    """Keep a copy of the household's database, with its time, after each of `DAYS`."""
    with TemporaryDirectory() as home:
        for day, install in household.live(settings_at(Path(home)), DAYS[-1]):
            if day in DAYS:
                install.learner.checkpoint()
                (copy := kept / str(day)).mkdir(parents=True)
                with (
                    closing(sqlite3.connect(Path(home, "mynews.db"))) as source,
                    closing(sqlite3.connect(copy / "mynews.db")) as target,
                ):
                    source.backup(target)
                (copy / "time").write_text(str(now().timestamp()))


@contextmanager
def copy_of(home: Path) -> Iterator[Settings]:
    """A copy of a kept install, on the morning after it was kept."""
    morning = float((home / "time").read_text()) + timedelta(days=1).total_seconds()
    with TemporaryDirectory() as copy, time_machine.travel(morning):
        shutil.copytree(home, copy, dirs_exist_ok=True)
        yield settings_at(Path(copy))


def sizes(kept: Path) -> None:
    by_day = [_bytes_by_table(kept / str(day) / "mynews.db") for day in DAYS]
    _heading("Megabytes", *(f"Day {day}" for day in DAYS))
    for table, size in by_day[-1].most_common():
        if size > 50_000:
            _row(table, *(f"{each[table] / 1e6:.2f}" for each in by_day))


def _bytes_by_table(file: Path) -> Counter[str]:
    found = Counter({"The file": file.stat().st_size})
    with closing(sqlite3.connect(file)) as db:
        for table, size in db.execute(_BYTES):
            found["words" if table.startswith("words") else table] += size
    return found


def pages(kept: Path) -> None:
    _heading("First visit, then later ones (ms)", *(f"Day {day}" for day in DAYS))
    for user in (READER, TIDY):
        _page_times(kept / str(DAYS[0]), user)  # imports modules and compiles templates
        by_day = [_page_times(kept / str(day), user) for day in DAYS]
        for page in by_day[0]:
            _row(f"{user}: {page}", *(each[page] for each in by_day))


def _page_times(home: Path, user: str) -> dict[str, str]:
    """As after a restart. The first visit to / loads the reader and makes the day's edition."""
    with copy_of(home) as settings, Install(settings) as install:
        start = time.process_time()
        install.learner.catch_up()
        found = {"Starting": f"{1000 * (time.process_time() - start):.0f}"}
        with closing(Visitor(install).logged_in(user)) as visitor:
            for page in PAGES:
                first, *later = (_milliseconds(visitor, page) for _ in range(6))
                found[page] = f"{first:.0f}, {np.median(later):.0f}"
    return found


def _milliseconds(visitor: Visitor, page: str) -> float:
    start = time.process_time()
    visitor.get(page).raise_for_status()
    return 1000 * (time.process_time() - start)


def stars_export(count: int) -> bytes:
    """As another reader writes it: stars from the last five years."""
    rng, at = np.random.default_rng(0), now().timestamp()
    items = [
        {
            "title": library.prose(rng, 10),
            "alternate": [{"href": f"https://news.example/{number}"}],
            "summary": {"content": f"<p>{library.prose(rng, 50)}.</p>"},
            "published": int(at - 5 * 365 * 86_400 * number / count),
        }
        for number in range(count)
    ]
    return json.dumps({"id": "user/-/state/com.google/starred", "items": items}).encode()


def stars(_kept: Path) -> None:
    _heading("Importing (s)", "Storing", "Analysing", "Learning", "In all")
    for count in (100, 1_000, 10_000):
        export = stars_export(count)
        with TemporaryDirectory() as home, Install(settings_at(Path(home))) as install:
            times = [time.process_time()]
            assert imports.import_file(install, READER, export, now()).stars == count
            times.append(time.process_time())
            install.analysis.analyse_pending()
            times.append(time.process_time())
            install.learner.checkpoint()
            times.append(time.process_time())
        _row(f"{count:,} stars", *(f"{s:.2f}" for s in (*np.diff(times), times[-1] - times[0])))


def _heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|---|{'--:|' * (len(cells) - 1)}")


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


PARTS = {"sizes": sizes, "pages": pages, "stars": stars}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--keep", type=Path, help="keep the household here, for the next run")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch, "household")
        if not kept.exists() and {"sizes", "pages"} & set(arguments.only):
            build(kept)
        for part in arguments.only:
            PARTS[part](kept)


if __name__ == "__main__":
    main()
