from lxml import html

from mynews.evaluation.intervals import Estimate
from mynews.evaluation.plots import Intervals, Lines, Plot, Series
from mynews.evaluation.report import Section, Table, write_report

NAME = r"_<script>alert(1)</script> $\frac$ & co"


def test_a_report_is_self_contained_and_names_stay_text(tmp_path):
    lines = Lines(NAME, NAME, NAME, [Series(NAME, [1, 2], [3, 4])])
    plot = Plot("plot", NAME, [lines, Intervals(NAME, {NAME: Estimate(2, 1, 3)})])
    section = Section(NAME, [NAME, Table(NAME, [NAME], [[NAME]]), plot])

    page = html.parse(write_report(tmp_path, NAME, [section]))

    assert not page.xpath("//script | //link | //*[@src]")
    assert page.xpath("//td/text()") == page.xpath("//p/text()") == [NAME]
    assert page.xpath("//svg//text/text()").count(NAME) == 6
    assert (tmp_path / "plot.svg").read_text() == plot.svg()
