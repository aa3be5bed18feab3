import numpy as np
import pytest

from mynews.errors import LimitError
from mynews.service.learning import analysers
from mynews.service.people import erasing
from mynews.service.reading import descriptions, search
from mynews.service.upkeep import backups
from tests.support.news import NOON, hours
from tests.support.readers import deliver, follow, post, sign_up, titles_of

HEADLINES = [
    "Dockers strike at the port",
    "Port wine: a strike of luck",
    "Le café de l’Élysée ferme à Łódź",
    "北京港口工人罢工持续三天",
    "Забастовка в Москве",
    "भारत में चुनाव की तैयारी",
    "서울에서 파업이 시작됐다",
    "COVID-19 cases fall",
]


def found(install, text, user="ann"):
    return titles_of(search.by_words(install, user, text))


def test_words_are_found_in_any_script_whatever_their_case_accents_and_endings(install):
    follow(install, "ann", "wire", [post(headline) for headline in HEADLINES])
    expected = {
        "docker STRIKES": 0,
        '"port wine"': 1,
        "cafe elysee lodz": 2,
        "Cafe\u0301": 2,
        "罢工": 3,
        "港口 三天": 3,
        "京": 3,
        "МОСКВЕ": 4,
        "चुनाव": 5,
        "서울": 6,
        "covid-19": 7,
    }
    for query, index in expected.items():
        assert found(install, query) == [HEADLINES[index]], query
    for query in ('"wine port"', "工罢", "dockers wine"):
        assert found(install, query) == [], query


def test_a_query_is_only_ever_text(install):
    follow(install, "ann", "wire", [post("Dockers strike"), post("To be or not")])
    for query in ('dockers"', "dockers*", "-dockers", "(dockers &", "dockers:", "'dockers\0\ud800"):
        assert found(install, query) == ["Dockers strike"], query
    for query in ("", "%", '""', "title:dockers", "dockers OR be", "'; DROP TABLE words; --"):
        assert found(install, query) == [], query
    assert found(install, "OR NOT") == ["To be or not"]
    with pytest.raises(LimitError):
        found(install, "a" * 1_001)


def test_a_headline_counts_for_more_than_a_body(install):
    posts = [post("Comet seen", NOON - hours(9)), post("Sky notes", body="There is a comet.")]
    follow(install, "ann", "wire", posts)
    assert found(install, "comet") == ["Comet seen", "Sky notes"]


def test_the_index_follows_edits(install):
    url = "https://news.example/1"
    wire = follow(install, "ann", "wire", [post("Mayor resigns", url=url)])
    deliver(install, "ann", wire, [post("Mayor stays", url=url)])
    assert (found(install, "resigns"), found(install, "mayor")) == ([], ["Mayor stays"])


def test_a_reader_finds_neither_anothers_articles_nor_their_own_descriptions(install):
    follow(install, "ann", "wire", [post("Comet seen")])
    descriptions.describe(install, "bob", "comet hunting", NOON)
    assert found(install, "comet", "bob") == search.by_meaning(install, "bob", "comet") == []


def test_an_erased_readers_words_leave_the_files(install):
    sign_up(install, "ann")
    follow(install, "ann", "https://ann:pass@diary.example/feed", [post("Zyxwvut diagnosis")])
    assert found(install, "zyxwvut")
    erasing.erase(install, "ann")
    files = [file for file in install.settings.home.iterdir() if file.is_file()]
    assert not any(b"yxwvut" in file.read_bytes() for file in files)


def test_a_restored_install_can_be_searched(install, tmp_path):
    follow(install, "ann", "wire", [post("Comet seen")])
    backups.backup(install, tmp_path / "backup")
    follow(install, "ann", "later", [post("Comet gone")])
    backups.restore(install, tmp_path / "backup")
    assert found(install, "comet") == ["Comet seen"]


def test_without_an_encoder_any_word_will_do_for_meaning(install):
    follow(install, "ann", "wire", [post(headline) for headline in HEADLINES])
    assert titles_of(search.by_meaning(install, "ann", "dockers walk out")) == HEADLINES[:1]


class Synonyms:
    """An encoder for which a text means what the sum of its words does, and two are the same."""

    name, dimensions = "synonyms", 384

    def knows(self, _text):
        return True

    def encode(self, texts):
        sums = np.array([sum(map(self._word, text.lower().split())) for text in texts], np.float32)
        return sums / np.linalg.norm(sums, axis=-1, keepdims=True)

    def _word(self, word):
        seed = list(word.replace("walkout", "strike").encode())
        return np.random.default_rng(seed).standard_normal(self.dimensions)


def test_meaning_finds_other_words_even_behind_another_readers_nearer_ones(install, monkeypatch):
    monkeypatch.setattr(analysers, "load_encoder", lambda _name: Synonyms())
    monkeypatch.setattr(search, "LEAST_CANDIDATES", 4)
    wire = follow(install, "ann", "wire", [post("Dockers begin strike"), post("Comet seen")])
    follow(install, "bob", "diary", [post(f"Strike {number}") for number in range(30)])
    assert titles_of(search.by_meaning(install, "ann", "walkout", 2)) == ["Dockers begin strike"]
    deliver(install, "ann", wire, [post("Strike ends")])
    assert titles_of(search.by_meaning(install, "ann", "walkout", 1)) == ["Strike ends"]
