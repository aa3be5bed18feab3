from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mynews.domain.articles import Article
from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Rule
from mynews.engine.documents import Document
from mynews.engine.ranking import rules
from mynews.engine.state.index import LiveIndex
from mynews.engine.text.tokens import article_terms
from tests.support.documents import NOON, newsstand
from tests.support.engines import Install


def report(title, summary="", body="", id=""):
    found = article_terms(Article("", title, summary, body))
    return Document(id or title, title, "", NOON, found, summary=summary)


def never(text):
    return Rule(ActionType.WORD_RULE, text, RuleEffect.NEVER)


def matched(text, *documents):
    """The same whether the articles are live, or temporary rows that no prefilter sees."""
    index, empty = LiveIndex(), LiveIndex()
    for document in documents:
        index.put(document)
    found = rules.matches(index, never(text)).tolist()
    assert found == rules.matches(empty.with_rows(documents), never(text), empty).tolist()
    return found


@pytest.mark.parametrize(
    ("text", "matching", "others"),
    [
        ("Will Smith", ["WILL SMITH wins", "Will Smith’s film"], ["Steve Smith", "Smith will go"]),
        ("Dr Who", ["New Dr. Who named", "dr who returns"], ["Dr Fauci speaks", "Who is Dr No?"]),
        ("un", ["UN meets", "The U.N. meets", "Kim Jong-un"], ["Unrest under the sun"]),
        ("UN chief", ["Talks with un chief", "U.N. chiefs"], ["Police chief"]),
        ("u.s. open", ["US Open starts", "U.S. Open ends"], ["French Open"]),
        ("The Who", ["The Who tour"], ["Who is the mole?"]),
        ("vitamin D", ["Vitamin D helps"], ["Vitamin C helps"]),
        ("Bank of England", ["Bank of England holds"], ["Bank in England", "Bank England"]),
        ("woman", ["Women vote", "Women's cup", "A woman wins"], ["Man wins", "Roman ruins"]),
        ("Children", ["Child care", "Children’s books"], ["Childhood"]),
        ("policemen", ["Policeman hurt"], ["Police hurt"]),
        ("Oman", ["Oman votes"], ["A bad omen", "Woman votes"]),
        ("strike", ["Strikes end", "Crews striking"], ["Striker scores", "Airstrike"]),
        ("ban", ["Banned books", "Banning cars", "Bans"], ["Band plays", "Urban life"]),
        ("university", ["Universities close"], ["The universe", "Universal credit"]),
        ("cafe", ["Cafés close"], ["Cafeteria"]),
        ("covid-19", ["Covid 19 wanes", "COVID-19"], ["Covid wanes"]),
        ("забастовка", ["Конец забастовки"], ["Конец работы"]),
        ("港口", ["上海港口罢工"], ["香港，口岸开放", "口港"]),
        ("猫", ["熊猫出生", "猫"], ["小狗出生"]),
        ("iPhone手机", ["新iPhone手机发布"], ["iPhone发布手机"]),
        ("オリンピック", ["東京オリンピックが開幕", "ｵﾘﾝﾋﾟｯｸ"], ["ピックアップ"]),
        ("น้ำท่วม", ["ข่าวน้ำท่วมกรุงเทพ"], ["ข่าวน้ำมัน"]),
        ("?!", [], ["What?!"]),
    ],
)
def test_a_rule_matches_its_whole_words_in_order(text, matching, others):
    expected = [True] * len(matching) + [False] * len(others)
    assert matched(text, *map(report, matching + others)) == expected
    assert matched(text, *(report("News", t, id=t) for t in matching + others)) == expected


def test_a_phrase_does_not_run_from_the_headline_into_the_lead():
    assert matched("Will Smith", report("A lost will", "Smith found it.")) == [False]


def test_a_word_that_is_cut_off_with_the_lead_is_no_word():
    assert matched("cat", report("News", "so " * 199 + "category")) == [False]


def test_a_lead_that_is_known_only_by_its_terms_matches_a_rule_without_stop_words():
    article = report("Cup final", body="Steve Smith scored.")
    assert matched("steve smith", article) == [True]
    assert matched("Will Smith", article) == [False]


SAMPLE = "will Smith UN un US who a men man manned cafés 港 口 น้ำ ท่ ， l'Europe"
WORDS = st.sampled_from(SAMPLE.split())
TEXTS = st.builds(str.join, st.sampled_from([" ", ", "]), st.lists(WORDS, min_size=1, max_size=4))


@given(TEXTS, TEXTS, TEXTS)
def test_the_prefilter_loses_no_match(text, title, summary):
    matched(text, report(title, summary))
    assert matched(text, report(title, f"{summary} {text}")) == [any(map(str.isalnum, text))]


def test_an_edited_article_is_matched_afresh():
    install = Install(newsstand(2))
    install.act(ActionType.WORD_RULE, "Dr Who", RuleEffect.NEVER)
    for title, expected in (("Dr Who is back", {"a"}), ("Dr No is back", set())):
        install.add(report(title, id="a"))
        assert install.engine.ruled_out("ann", ["a", "chess-0"], NOON) == expected


def test_an_archived_article_is_ruled_out_too():
    install = Install(newsstand(2))
    install.archive.add([replace(report("Dr Who is back", id="old"), time=0.0)])
    install.act(ActionType.WORD_RULE, "dr who", RuleEffect.NEVER)
    assert install.engine.ruled_out("ann", ["old", "chess-0"], NOON) == {"old"}


def test_many_rules_are_searched_for_once(monkeypatch):
    install = Install(newsstand())
    for number in range(50):
        install.act(ActionType.WORD_RULE, f"chess {number}", RuleEffect.NEVER)
    first = install.ids()
    monkeypatch.delattr(LiveIndex, "containing")
    assert install.ids() == first
