"""Kills a working process 200 times, and checks that nothing acknowledged is lost."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.kills import WORK, survive

KILLS_EACH = 50

if __name__ == "__main__":
    for kind in WORK:
        with TemporaryDirectory() as folder:
            batches = survive(Path(folder), kind, KILLS_EACH, seed=1)
        print(f"{kind}: survived {KILLS_EACH} kills, keeping all {batches} acknowledged batches")
