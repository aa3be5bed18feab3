import re
from time import process_time

import pytest

from mynews.domain.articles import Article
from mynews.domain.formats import Format
from mynews.engine.stories import format_signs
from mynews.engine.stories.formats import FormatConfig, format_of, url_section
from tests.support.analysis import ENCODERS, analyse, analyser_for, article

TITLES = {
    Format.DEAL: [
        "The best laptop deals this spring",
        "This kettle is 40% off",
        "Save $60 on a cordless drill",
        "Averly Shoes promo codes for March",
        "[Sponsor] Ledgerly does your invoices",
        "Our favourite toaster hits its lowest price ever",
    ],
    Format.PUZZLE: [
        "Cryptic crossword No 4,210",
        "Your horoscope for the week",
        "Quiz: name these rivers",
        "Wordgrid hints and answers for Monday, March 2",
        "Lotto results: did you win?",
    ],
    Format.LIVE: [
        "Harbour strike: live updates",
        "Averly v Quillon: cup final – live!",
        "LIVE: ministers face questions",
        "Budget live: fuel duty is frozen",
        "The storm – as it happened",
        "Hafenstreik im Liveticker",
    ],
    Format.ROUNDUP: [
        "Your Monday Briefing",
        "Cranes stand idle | Harbour Tonight 03/02/2026",
        "Harbour News: 03-02-2026 5PM EST",
        "Market Notes March 2",
        "This Week in Gardening",
        "Compiler Notes #212",
        "Weekly beginners' questions thread",
        "Letters: the ferry is too dear",
        "Corrections and clarifications",
        "Dockers strike; rents rise, and more",
    ],
    Format.CLIP: [
        "Why otters hold hands #shorts",
        "The regatta – in pictures",
        "Cartoon: the minister at sea",
        "Monday again #cats #office",
    ],
    "": [
        "Where we live: a town without cars",
        "Long live the night train",
        "Ticketing site goes live: what changes",
        "Live Music: a trade in trouble",
        "Union deals with a split in its ranks",
        "The best trade deals are dull ones",
        "Police quiz mayor over harbour contract",
        "Merger will save $40 million a year",
        "Lighthouse goes on sale for £450,000",
        "Press briefing: minister denies a rift",
        "Schools to stay shut until March 9",
        "The new ferry will make its first crossing March 9",
        "An open source thread pool in 200 lines",
        "Quillon 3.12.1 released",
        "The Harbour Hour #212 - Odile Marsh on tides",
        "The life of eels | Full Episode",
        "Flood death toll rises to 12",
        "Why C# and F# differ",
        "Lottery funding saves a theatre",
        "",
    ],
}


def found(title="Otters return", **fields):
    return format_of(Article("1", title, **fields), FormatConfig())


def board_post(link):
    return f'submitted by someone <a href="{link}" rel="noopener">[link]</a>'


@pytest.mark.parametrize(("format", "title"), [(f, t) for f in TITLES for t in TITLES[f]])
def test_a_title_tells_the_format(format, title):
    assert found(title) == format


@pytest.mark.parametrize(
    ("format", "fields"),
    [
        ("deal", {"url": "https://a.example/deals/kettle"}),
        ("", {"url": "https://a.example/markets/deals/port-is-sold"}),
        ("", {"url": "https://a.example/news/deals"}),
        ("clip", {"url": "https://a.example/shorts/x1"}),
        ("deal", {"tags": ("Sponsored Content",)}),
        ("", {"tags": ("Comics", "Shopping")}),
        ("deal", {"summary": "AVERLY, March 2, 2026 /Examplewire/ -- Ledgerly today announced"}),
        ("roundup", {"summary": "Your weekly selection of river news."}),
        ("", {"summary": "A film on otters. This episode is sponsored by Ledgerly: get 20% off."}),
        ("clip", {"summary": "So small! #otters #rivers #cute"}),
        ("clip", {"summary": "So small!", "html": "<p>So small!</p><p>#otters #rivers #cute</p>"}),
        ("", {"summary": "They swim far upstream. " * 5 + "#otters #rivers #nature"}),
        ("clip", {"html": board_post("https://img.example/otter.jpeg")}),
        ("", {"html": board_post("https://a.example/otters")}),
        ("", {"html": board_post("https://img.example/otter.png"), "summary": "word " * 40}),
        ("live", {"title": "LIVE: the launch", "url": "https://a.example/video/launch"}),
    ],
)
def test_so_do_the_link_the_tags_and_the_lead(format, fields):
    assert found(**fields) == format


def test_every_pattern_compiles():
    for signs in (format_signs.TITLES, format_signs.LEADS):
        for patterns in signs._by_keyword.values():
            assert all(re.compile(pattern) for _, pattern in patterns)


@pytest.mark.parametrize("piece", ["best deals ", "live ", "a", "1/", "#a ", "; ", 'href="', "v "])
def test_long_repetitive_fields_take_little_time(piece):
    text, start = piece * 100_000, process_time()
    found(text, summary=text, url=text, html=f"{text}[link]", tags=(piece,) * 1000)
    assert process_time() - start < 0.5


@pytest.mark.parametrize(
    ("url", "section"),
    [
        ("https://www.a.example/sport/2026/mar/02/a-long-final", "a.example/sport"),
        ("https://a.example/2026/mar/02/World/ports.html", "a.example/world"),
        ("https://a.example/en/story/money-and-work/8812/", "a.example/money-and-work"),
        ("https://a.example/otters-return/", "a.example"),
        ("https://a.example/otters-return-to-the-river/comments", "a.example"),
        ("https://a.example/watch?v=a/b/c", "a.example"),
        ("https://ann:secret@A.example:8080/blog/1", "a.example/blog"),
        ("https://www.reddit.com/r/Otters/comments/1a/hello/", "reddit.com/r/otters"),
        ("https://github.com/someone/project", "github.com"),
        ("https://[broken/a/b", ""),
        ("", ""),
    ],
)
def test_the_url_section_is_the_host_and_its_first_named_folder(url, section):
    assert url_section(url) == section


@pytest.mark.parametrize("name", ENCODERS)
def test_the_analyser_gives_all_three_with_any_encoder(name):
    live = article("The strike at the port: live updates", url="https://a.example/work/1")
    [analysis] = analyse(analyser_for(name), live)
    assert (analysis.format, analysis.language) == ("live", "en")
    assert analysis.url_section == "a.example/work"


def test_every_format_has_a_name_for_readers():
    assert len({format.plural for format in Format}) == len(Format)
