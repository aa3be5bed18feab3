"""How well stories and threads are found: ``python -m benchmarks.stories DATA [ENCODER…]``.

DATA holds stories/allsides.jsonl, stories/kite.jsonl, topics/huffpost.jsonl and labelled streams
in streams/.
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.labelled import documents_of, read_labelled
from benchmarks.story_labels import Labelled, b_cubed, headlines_of, read_stream
from mynews.domain.articles import Article
from mynews.engine.documents import Analysis
from mynews.engine.stories.analyser import Analyser
from mynews.engine.stories.groups import LEVELS
from mynews.engine.stories.window import WindowConfig
from mynews.engine.text.encoder import Encoder
from mynews.evaluation.vectors import CachedEncoder
from mynews.sources.models.encoders import DEFAULT, LEXICAL, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy

WINDOW = WindowConfig().capacity
UNRELATED = 4_000
MANY = 20
START = datetime(2026, 1, 1, tzinfo=UTC)


def analysed(articles: Sequence[Article], encoder: Encoder | None) -> list[Analysis]:
    analyser = Analyser(encoder and CachedEncoder(encoder), load_taxonomy())
    return analyser.analyse(articles, documents_of(articles), analyser.encode(articles))


def find_stories(articles: Sequence[Article], encoder: Encoder | None) -> list[str]:
    return [analysis.story for analysis in analysed(articles, encoder)]


def report_stream(name: str, items: Sequence[Labelled], encoder: Encoder | None) -> None:
    analyses = analysed([item.article for item in items], encoder)
    held_out = {place for place, item in enumerate(items) if item.is_held_out}
    every = set(range(len(items)))
    for part, among in (("tuning", every - held_out), ("held out", held_out), ("whole", every)):
        figures = []
        for level in LEVELS:
            truth, found = ([getattr(each, level) for each in side] for side in (items, analyses))
            precision, f1 = b_cubed(truth, found, among, itself=False)
            figures.append(f"{level} precision {precision:.3f}, F1 {f1:.3f}")
        print(f"  {name}, {part}: {'; '.join(figures)}")


def one_event_kept_whole(
    event: Sequence[Article], items: Sequence[Labelled], encoder: Encoder | None
) -> float:
    """The share of an event's reports in its largest story, when it breaks amid a stream."""
    stream = [item.article for item in items]
    middle = len(stream) // 2
    at = max(article.published or START for article in stream[:middle])
    moved = [replace(a, published=at + timedelta(minutes=3 * n)) for n, a in enumerate(event)]
    found = find_stories([*stream[:middle], *moved], encoder)[middle:]
    return max(Counter(found).values()) / len(found)


def pairwise_precision(truth: Sequence[str], found: Sequence[str]) -> float:
    right = sum(n * (n - 1) for n in Counter(zip(truth, found, strict=True)).values())
    return right / sum(n * (n - 1) for n in Counter(found).values())


def false_merges(articles: list[Article], others: list[Article], encoder: Encoder | None) -> float:
    """The share of articles that end in a story with one of the others, mixed in at random."""
    draw = random.Random(0)
    times = [article.published for article in articles]
    mixed = [replace(a, published=draw.choice(times)) for a in draw.sample(others, UNRELATED)]
    stream = sorted(articles + mixed, key=lambda article: article.published or START)
    story = dict(zip((a.id for a in stream), find_stories(stream, encoder), strict=True))
    tainted = {story[article.id] for article in mixed}
    return sum(story[article.id] in tainted for article in articles) / len(articles)


def report_speed(articles: list[Article], encoder: Encoder | None) -> None:
    """Processor time for each step, with a full window whose articles are all within reach."""
    stream = [
        replace(articles[i % len(articles)], id=str(i), source=str(i % 50), published=at)
        for i in range(WINDOW + 1_000)
        for at in [START + timedelta(seconds=15 * i)]
    ]
    analyser = Analyser(encoder, load_taxonomy())
    started = time.process_time()
    documents = documents_of(stream)
    print(f"  terms: {len(stream) / (time.process_time() - started):,.0f} articles/s")
    analyses = analyser.analyse(
        stream[:WINDOW], documents[:WINDOW], analyser.encode(stream[:WINDOW])
    )
    earlier = [replace(d, analysis=a) for d, a in zip(documents, analyses, strict=False)]
    analyser, new = Analyser(encoder, load_taxonomy()), stream[WINDOW:]
    analyser.encode(new[:1])
    marks = [time.process_time()]
    analyser.remember(earlier)
    marks.append(time.process_time())
    encoded = analyser.encode(new)
    marks.append(time.process_time())
    analyser.analyse(new, documents[WINDOW:], encoded)
    marks.append(time.process_time())
    print(f"  remember {WINDOW:,}: {marks[1] - marks[0]:.2f} s")
    print(f"  encode and categorise: {1000 * (marks[2] - marks[1]) / len(new):.2f} ms an article")
    print(f"  cluster: {1000 * (marks[3] - marks[2]) / len(new):.2f} ms an article")


def main(data: Path, names: Sequence[str]) -> None:
    sets = {
        n: read_labelled(data / "stories" / f"{n}.jsonl", "story") for n in ("allsides", "kite")
    }
    others, _ = read_labelled(data / "topics" / "huffpost.jsonl", "category")
    streams = {path.name: read_stream(path) for path in sorted((data / "streams").iterdir())}
    for name in names:
        print(name)
        encoder = load_encoder(name)
        for title, items in streams.items():
            report_stream(title, items, encoder)
            report_stream(f"{title}'s headlines", headlines_of(items), encoder)
        for title, (articles, truth) in sets.items():
            found = find_stories(articles, encoder)
            for part, start in (("whole", 0), ("later half", len(truth) // 2)):
                _, f1 = b_cubed(truth, found, range(start, len(truth)), itself=True)
                precision = pairwise_precision(truth[start:], found[start:])
                print(f"  {title}, {part}: B-cubed F1 {f1:.3f}, pairwise precision {precision:.3f}")
        merged = false_merges(sets["kite"][0], others, encoder)
        print(f"  kite merged with one of {UNRELATED:,} unrelated articles: {merged:.1%}")
        largest = [story for story, size in Counter(sets["kite"][1]).items() if size >= MANY]
        events = [[a for a, s in zip(*sets["kite"], strict=True) if s == one] for one in largest]
        shares = [one_event_kept_whole(e, [*streams.values()][-1], encoder) for e in events]
        print(f"  kite's largest stories, each amid a stream: {[round(s, 2) for s in shares]}")
        report_speed(others + sets["allsides"][0], encoder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or [DEFAULT, LEXICAL])
