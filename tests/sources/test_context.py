import pytest

from mynews.errors import InputError
from mynews.sources.context import document_text, read_context, read_stream
from tests.support.newswire import SGML, stories, write_jsonl

PAGE = "<title>Café</title><nav>Home</nav><main><p>Wheat prices</p><script>go()</script></main>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "Café\n\nWheat prices\n".encode()),
        ("a.TXT", "Café\r\n\r\nWheat prices".encode("utf-8-sig")),
        ("a.txt", "Café\n\nWheat prices".encode("utf-16")),
        ("a.txt", "Café\n\nWheat prices".encode("cp1252")),
        ("a.md", "# Café\n[Wheat](https://example.org/x) *prices*".encode()),
        ("a.md", '---\r\ntitle: "Café"\r\ndraft: true\r\n---\r\nWheat prices'.encode()),
        ("a.html", PAGE.encode()),
        ("a.htm", f'<meta charset="macintosh">{PAGE}'.encode("mac-roman")),
    ],
)
def test_every_kind_of_document_gives_its_words_alone(name, data):
    assert document_text(name, data) == "Café\n\nWheat prices"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF", "save it as .txt"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", b"\x7fELF\x02\x00\x00", "not text"),
    ],
)
def test_an_unreadable_document_is_named_with_the_cause(name, data, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        document_text(name, data)


def test_a_folder_gives_documents_and_articles_and_reports_the_rest(tmp_path):
    (tmp_path / "drafts").mkdir()
    (tmp_path / "drafts" / "oil.md").write_text("Oil")
    (tmp_path / "budget.csv").write_text("month,sum\nMay,3")
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    write_jsonl(tmp_path / "saved.jsonl", stories(grain=1))
    reading = read_context([tmp_path])
    assert [article.id for article in reading.articles] == ["drafts/oil.md", "grain-0"]
    assert reading.skipped == [tmp_path / "photo.jpg"]
    assert ["budget.csv" in str(problem) for problem in reading.problems] == [True]


@pytest.mark.parametrize(("name", "cause"), [(".", "no text"), ("missing", "No such file")])
def test_a_context_of_nothing_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_context([tmp_path / name])


def test_a_stream_holds_each_article_once_whatever_its_files(tmp_path):
    write_jsonl(tmp_path / "monday.jsonl", stories(oil=1))
    write_jsonl(tmp_path / "tuesday.jsonl", stories(oil=2))
    (tmp_path / "wire.sgm").write_text(SGML)
    (tmp_path / "lewis.dtd").write_text("<!ELEMENT REUTERS>")
    reading = read_stream([tmp_path])
    assert [a.id for a in reading.articles] == ["oil-0", "oil-1", "reuters-00001", "reuters-00002"]
    assert not reading.problems
