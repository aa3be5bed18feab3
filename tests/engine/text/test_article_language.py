import tempfile

import pytest

from mynews.domain.articles import Article
from mynews.engine.text import language
from mynews.engine.text.language import LanguageConfig, language_of

FRENCH = "Les dockers se mettent en grève contre les grues automatiques"


def found(title, summary=""):
    return language_of(Article("1", title, summary), LanguageConfig())


@pytest.mark.parametrize(
    ("code", "title"),
    [
        ("en", "Dockers walk out over the new cranes"),
        ("fr", FRENCH),
        ("de", "Hafenarbeiter streiken gegen die neuen Kräne und für mehr Lohn"),
        ("es", "Los estibadores van a la huelga por las nuevas grúas del puerto"),
        ("ru", "Докеры объявили забастовку из-за новых кранов"),
        ("zh", "港口工人因为新的自动起重机举行罢工"),
        ("ja", "港の労働者が新しいクレーンに反対してストライキ"),
        ("", "Quillon 3.12"),
        ("", "🎉"),
        ("", ""),
    ],
)
def test_a_headline_tells_its_language(code, title):
    assert found(title) == code


@pytest.mark.parametrize(
    ("title", "summary"),
    [
        ("Rio de Janeiro beats La Paz", ""),
        ("São Paulo café wins prize", ""),
        ("Otters", "https://a.example/de/la/un https://b.example/en/el #de #la"),
        ("Dockers are on strike", f"{FRENCH}. {FRENCH}."),
    ],
)
def test_an_english_headline_is_not_called_foreign(title, summary):
    assert found(title, summary) in ("", "en")


def test_english_needs_no_model(monkeypatch):
    monkeypatch.setattr(language, "_identifier", pytest.fail)
    assert [found("Dockers are on strike"), found("Dockers strike")] == ["en", ""]


def test_a_model_that_cannot_be_unpacked_leaves_the_language_unknown(monkeypatch, tmp_path):
    monkeypatch.setattr(language, "_identifier", language._identifier.__wrapped__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert found(FRENCH) == ""
