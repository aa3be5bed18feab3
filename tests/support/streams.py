"""An invented labelled stream, in which a new thread begins every other day."""

import random
from datetime import timedelta

from tests.support.click_logs import START, SUBJECTS


def write_stream(folder, polls=9):
    chance, labels = random.Random(0), ["guid\tsubjects\tthread"]
    for day in range(polls):
        threads = [f"cup{number}" for number in range(polls) if 0 <= day - 2 * number + 2 < 5]
        items = []
        for subject, thread in [(s, "") for s in SUBJECTS] * 8 + [
            ("sport/chess", t) for t in threads
        ] * 4:
            guid = f"g{chance.getrandbits(32):x}"
            words = [*chance.sample(SUBJECTS[subject].split(), 3), guid]
            words += [f"{thread}{part}" for part in ("city", "star", "final") if thread]
            items.append(f"<item><guid>{guid}</guid><title>{' '.join(words)}</title></item>")
            labels.append(f"{guid}\t{subject}\t{thread}")
        poll = folder / f"{START + timedelta(days=day):%Y-%m-%dT%H%MZ}"
        poll.mkdir(parents=True)
        (poll / "wire.xml").write_text(f"<rss><channel>{''.join(items)}</channel></rss>")
    (folder / "labels.tsv").write_text("\n".join(labels))
    return folder
