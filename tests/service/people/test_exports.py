import json
import tracemalloc

from mynews.domain.events import Event, EventType, ThreadStance
from mynews.service import feedback
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import exports
from mynews.service.reading import descriptions, following
from tests.support.news import NOON, export_of, newsroom, reads


def test_an_export_is_the_same_in_pages_of_any_size(install, monkeypatch):
    ingest_articles(install, newsroom(each=5), NOON)
    feedback.record(install, reads("ann", "chess", 5))
    for id in ("chess-0", "rugby-0", "space-0"):
        following.set_stance(install, "ann", id, ThreadStance.FOLLOW, NOON)
    descriptions.describe(install, "ann", "Tide tables", NOON)
    whole = export_of(install, "ann")
    assert [len(whole[name]) for name in ("events", "actions", "articles")] == [5, 4, 8]
    for name in ("ENTRIES_AT_ONCE", "ARTICLES_AT_ONCE", "CHUNK_BYTES"):
        monkeypatch.setattr(exports, name, 2)
    assert export_of(install, "ann") == whole


def test_an_export_leaves_out_the_events_that_come_while_it_is_sent(install):
    feedback.record(install, reads("ann", "chess", 2))
    chunks = exports.export_for_key(install, "ann", public=True)
    feedback.record(install, reads("ann", "rugby", 2))
    assert len(json.loads(b"".join(chunks))["events"]) == 2


def test_an_export_needs_less_memory_than_it_is_long(install, monkeypatch):
    monkeypatch.setattr(exports, "ENTRIES_AT_ONCE", 50)
    feedback.record(
        install, [Event("ann", f"{n:0200}", NOON, EventType.SHOWN) for n in range(5_000)]
    )
    export_of(install, "ann")  # compiles the queries
    tracemalloc.start()
    try:
        chunks = exports.export(install, "ann")
        tracemalloc.reset_peak()
        length = sum(map(len, chunks))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < length / 2
