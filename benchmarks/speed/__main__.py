"""Times MyNews beside its peers and the hardware's limits, and prints one table."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import (
    capacity,
    commands,
    conditions,
    features,
    footprint,
    refreshing,
    replaying,
    serving,
)
from benchmarks.speed.installs import Installs

PARTS = {
    "commands": commands.measure,
    "lists": serving.lists,
    "conditions": conditions.measure,
    "large": serving.large,
    "mixed": capacity.mixed,
    "events": capacity.events,
    "bystander": capacity.bystander,
    "relearning": capacity.relearning,
    "refresh": refreshing.measure,
    "refresh-memory": refreshing.memory,
    "features": features.measure,
    "replay": replaying.measure,
    "footprint": footprint.archive,
    "crowd": footprint.crowd,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds topics/, stories/ and caixin/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--keep", type=Path, help="keep the installs here, for the next run")
    parser.add_argument("--earlier", type=Path, help="a checkout of a release to compare with")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch)
        installs = Installs(arguments.data, kept, Path(scratch), arguments.earlier)
        print("| Work | MyNews | Peer or limit | Ratio |\n|---|---|---|---|")
        for part in arguments.only:
            for row in PARTS[part](installs):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
