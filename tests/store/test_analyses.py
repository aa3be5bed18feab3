from mynews.domain.articles import Article
from mynews.engine.state.index import LiveIndex
from mynews.service.intake.ingest import ingest_articles
from mynews.service.upkeep import backups
from mynews.store import documents, log
from tests.support.news import NOON

LIVE = Article("live", "The strike at the port: live updates", url="https://a.example/work/1")


def stored(install):
    with install.database.read() as db:
        [document] = documents.load(db, ["live"], log.head(db))
    index = LiveIndex()
    row = index.put(document)
    return [c.values[c.codes[row]] for c in (index.formats, index.languages, index.url_sections)]


def test_format_language_and_section_reach_the_index_and_survive_a_backup(install, tmp_path):
    ingest_articles(install, [LIVE], NOON)
    install.analysis.analyse_pending()
    assert stored(install) == ["live", "en", "a.example/work"]
    backups.backup(install, tmp_path / "backup.db")
    backups.restore(install, tmp_path / "backup.db")
    assert stored(install) == ["live", "en", "a.example/work"]
