from mynews.cli.output import print_items
from mynews.domain.articles import Article, Item, Sentence


def test_an_edition_is_printed_under_its_headings_with_each_briefs_sources(capsys):
    lead, other = Article("a", "Ferry strike"), Article("b", "Crews out", source="Courier")
    brief = (Sentence("Talks have\x1b failed.", "b", new=True),)
    print_items(
        [
            Item(lead, 2, "It is big.", (other,), section="Top stories", brief=brief),
            Item(Article("c", "Tides"), 1, "It is new.", section="Top stories"),
            Item(Article("d", "Chess"), 0, "You like it.", section="Games"),
        ]
    )
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines.count("Top stories"), lines[-5]) == ("Top stories", 1, "Games")
    assert "    > New: Talks have  failed. (Courier)" in lines
