"""Players, formulas, footnotes, lazy images and plain text come through the sanitiser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from mynews.sources.markup import formulas, plain_text, sanitise, text_as_html
from mynews.sources.markup.players import media_in
from mynews.sources.markup.sanitiser import TAGS
from mynews.sources.pages import extract_article

POST = "https://mill.example/posts/wheel/"
YOUTUBE = "https://www.youtube-nocookie.com/embed/abcdefghijk"
CUBE = "<math><msup><mi>x</mi><mn>3</mn></msup></math>"


def tree(markup, **options):
    return html.fragment_fromstring(f"<div>{sanitise(markup, POST, **options)}</div>")


@pytest.mark.parametrize(
    ("markup", "url", "type"),
    [
        ('<video src="a.mp4" autoplay preload="auto">Old browser</video>', "a.mp4", "video/mp4"),
        ('<video><source src="a.ogv"><source src="b" type="video/mp4"></video>', "b", "video/*"),
        ('<AUDIO><source data-src="a.mp3"></AUDIO>', "a.mp3", "audio/mpeg"),
        ('<embed src="a.mp3">', "a.mp3", "audio/mpeg"),
        ('<iframe src="map?a=1&amp;b=2"></iframe>', "map?a=1&b=2", "text/html"),
        ('<iframe src="about:blank" data-src="map"></iframe>', "map", "text/html"),
        ('<iframe src="//youtube.com/embed/abcdefghijk?rel=0"></iframe>', YOUTUBE, "text/html"),
        ('<object><embed src="http://youtube.com/v/abcdefghijk"></object>', YOUTUBE, "text/html"),
        ('<lite-youtube videoid="abcdefghijk"></lite-youtube>', YOUTUBE, "text/html"),
    ],
)
def test_a_recording_or_player_is_kept_but_is_no_part_of_the_text(markup, url, type):
    cleaned = sanitise(f"Before{markup}After", POST)
    [file] = media_in(cleaned)
    assert (file.url.removeprefix(POST), file.type) == (url, type)
    assert plain_text(cleaned) == "Before\n\nAfter"
    assert sanitise(cleaned) == cleaned


@pytest.mark.parametrize(
    "markup",
    [
        '<iframe src="https://ads.example/" width="1"></iframe>',
        '<iframe src="javascript:go()"></iframe>',
        '<iframe srcdoc="<b>x</b>"></iframe>',
        '<object data="game.swf"><param name="a"></object>',
        "<video></video>",
    ],
)
def test_a_frame_with_nothing_to_show_leaves_nothing(markup):
    assert sanitise(f"<p>Wheel</p>{markup}", POST) == "<p>Wheel</p>"


def test_a_poster_counts_as_an_image():
    video = '<video src="a.mp4" poster="a.jpg"></video>'
    assert tree(video).xpath("//@poster") == [f"{POST}a.jpg"]
    assert not tree(video, with_images=False).xpath("//@poster")


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="wait.gif" data-lazy-src="a.jpg">',
        '<img src="wait.gif" data-original="a.jpg">',
        '<img src="data:," data-srcset="s.jpg 300w, a.jpg 900w">',
        '<img srcset="s.jpg, a.jpg 2x">',
        '<img src="wait.gif" class="lazyload"><noscript><img src="a.jpg"></noscript>',
        '<img data-src="a.jpg"><noscript><img src="a.jpg" alt="Wheel"></noscript>',
        '<figure><noscript><img src="a.jpg" alt="Wheel"></noscript></figure>',
        '<picture><source srcset="a.jpg 2x"><img alt=""></picture>',
        '<amp-img src="a.jpg"></amp-img>',
    ],
)
def test_a_lazy_image_is_shown_once(markup):
    assert tree(markup).xpath("//img/@src") == [f"{POST}a.jpg"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (CUBE, "x^3"),
        ("<math><mfrac><mn>3</mn><mrow><mi>a</mi><mo>&lt;</mo></mrow></mfrac></math>", "3/(a<)"),
        ("<m:math><m:msqrt><m:mn>2</m:mn></m:msqrt></m:math>", "√2"),
        ("<math><mfenced><mi>a</mi><mi>b</mi></mfenced></math>", "(a,b)"),
        ("<math><semantics><mi>y</mi><annotation>\\y</annotation></semantics></math>", "y"),
        (f'<span><span>{CUBE}</span><span class="katex-html">x3</span></span>', "x^3"),
    ],
)
def test_a_formula_is_kept_and_reads_as_one_line(markup, text):
    assert len(tree(markup).xpath("//math")) == 1
    assert plain_text(f"So {markup} holds.") == f"So {text} holds."


@pytest.mark.parametrize(
    "markup",
    [
        '<script type="math/tex; mode=display">a<b</script>',
        """<div class="latex-rendered" data-attrs='{"persistentExpression": "a<b"}'></div>""",
        '<img class="latex" src="f.png" alt="a<b">',
    ],
)
def test_tex_that_a_script_or_an_image_would_draw_is_shown_as_written(markup):
    assert sanitise(sanitise(markup, POST), with_images=False) == "<code>a&lt;b</code>"


@pytest.mark.parametrize("page", ["", POST])
@pytest.mark.parametrize(
    "note", ['<p id="main">Oak.</p>', '<p><a name="main"></a>Oak.</p>', '<p><span id="main">Oak.']
)
@pytest.mark.parametrize("padding", [0, 3000], ids=["short", "long"])
def test_a_footnote_leads_to_its_note_under_an_id_that_the_page_does_not_use(page, note, padding):
    markup = f'<p id="unused">Spokes<a href="{page}#main">1</a></p>{"<p></p>" * padding}{note}'
    cleaned = tree(markup)
    [target] = cleaned.xpath("//*[@id]")
    assert cleaned.xpath("//@href") == [f"#{target.get('id')}"] == ["#note-1"]
    assert target.xpath("string(ancestor-or-self::p)") == "Oak."
    assert plain_text(sanitise(markup, POST)) == "Spokes\n\nOak."


@pytest.mark.parametrize("other", ["", '<p id="x">Oak.</p>'])
def test_a_link_to_a_place_that_the_feed_left_out_leads_to_the_post(other):
    assert tree(f'<a href="#later">On</a>{other}').xpath("//@href") == [f"{POST}#later"]


def test_plain_text_keeps_its_lines_and_gains_its_links():
    text = "Parts <all>\n1:05 Axle\n\n(See https://a.example/x_(y)?a=1&b=2), or www.b.example."
    page = tree(text_as_html(text))
    assert list(page[0].itertext()) == ["Parts <all>", "1:05 Axle"]
    assert page.xpath("//@href") == ["https://a.example/x_(y)?a=1&b=2", "https://www.b.example"]


def test_prose_that_was_wrapped_to_a_width_flows_again():
    text = "The wheel turned for the first time since the flood of\nMarch, and the miller who had\n"
    assert "<br>" not in text_as_html(text + "mended it stood on the bank and watched it go round.")


def test_a_fetched_page_keeps_its_inline_code_formulas_and_players():
    prose = "".join(
        f"<p>Step {n} is to true the wheel on its axle, and wedge it.</p>" for n in range(9)
    )
    page = f"""<article>{prose}<p>Run <code>mill -n</code> until {CUBE} is small enough.</p>
        <iframe src="/film"></iframe><pre><code>a\n  b</code></pre>{prose}</article>"""
    article = extract_article(page.encode(), POST)
    assert f"<p>Run <code>mill -n</code> until {CUBE} is small enough.</p>" in article
    assert article.count("<pre>") == 1
    assert [file.url for file in media_in(article)] == ["https://mill.example/film"]


PIECES = [
    *"<>\"'= x",
    *("<math>", "</math>", "<mtext>", "<mglyph>", "<annotation-xml>", "<mfenced>", "<svg>"),
    *("<style>", "<table>", "<noscript>", "</noscript>", "<picture>", "<object>", "<!--", "&#1;"),
    *("<iframe ", "<video ", "<embed ", "<source ", "<img ", "<a ", "<amp-img ", "<mi "),
    *('src="/a"', 'href="#n"', 'id="n"', 'href="javascript:go()"', "onerror=go()", "autoplay"),
    *('class="embedded-player"', 'poster="/p"', 'class="latex"', 'alt="&#1;"', 'open="&#1;"'),
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_nothing_survives_that_could_run_or_load_by_itself(markup):
    allowed = {"href", "src", "rel", "id", "class", "controls", "preload"}
    for element in tree(markup, with_images=False).iter():
        assert element.tag in (TAGS | formulas.TAGS | {"audio", "video"}) - {"img"}
        assert set(element.attrib) <= allowed
        assert element.get("href", "http").startswith(("http", "#note-"))
        assert element.get("id", "note-").startswith("note-")
        assert "src" not in element.attrib or element.get("preload") == "none"
