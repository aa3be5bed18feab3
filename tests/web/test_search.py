from mynews.service.install import Install
from mynews.store import search
from tests.support.commands import run_json
from tests.support.feeds import item, rss
from tests.support.pages import Visitor, harbour_feed, headlines


def test_words_are_found_without_a_model(settings, publisher, tmp_path):
    modelless = settings.model_copy(update={"encoder": str(tmp_path / "missing")})
    with Install(modelless) as install:
        ann = Visitor(install).signed_up("ann")
        ann.submit("/feeds", address=publisher.serve("/harbour", harbour_feed()))
        assert len(headlines(ann.page("/search?q=comet"))) == 1
    assert len(run_json(modelless, "search", "comet")) == 1


def test_every_result_can_be_reached_once(ann, publisher, monkeypatch):
    monkeypatch.setattr(search, "RANKED", 40)
    titles = [f"Regatta {'heat ' * (n % 5)}{n}" for n in range(130)]
    ann.submit("/feeds", address=publisher.serve("/races", rss(*map(item, titles))))
    ann.install.analysis.analyse_pending()
    page = ann.page("/search?q=regatta")
    found = headlines(page)
    while page.xpath("//a[@rel = 'next']"):
        page = ann.open(page, "More results")
        found += headlines(page)
    assert sorted(found) == sorted(titles)
