from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.errors import InputError
from mynews.sources.times import DateOrder, date_order, parse_time, time_or_none

MORNING = datetime(2026, 4, 21, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-21T09:30:00Z",
        "2026-04-21t09:30:00z",
        " 2026-04-21 09:30 ",
        "2026-04-21T15:00:00+05:30",
        "2026-04-21 09:30:00 UTC",
        "2026-04-21 11:30:00 +0200",
        "2026/4/21 9:30:00",
        "2026.04.21 09:30",
        "2026年4月21日 09:30",
        "21/04/2026 09:30",
        "21.04.2026 09:30",
        "4/21/26 9:30 AM",
        "21-Apr-2026 09:30",
        "April 21st, 2026 at 9:30am",
        "Tue Apr 21 09:30:00 2026",
        "Tue, 21 Apr 2026 09:30:00 GMT",
        "Tue, 21 Apr 2026 10:30:00 BST",
        "Tue, 21 Apr 2026 05:30 EDT",
        "Tue, 21 Apr 26 09:30:00 +0000",
        "Tue, 21 April 2026 18:30:00+0900",
        "Tue, 21 Apr 2026 06:00:00 -0330",
        "Tue, 21 Apr 2026 12:30:00 GMT+3",
        "Tue Apr 21 2026 11:30:00 GMT+0200 (Central European Summer Time)",
        "Ter, 21 Abr 2026 06:30:00 -0300",
        "20260421093000",
        "1776763800",
        "1776763800.0",
        "1776763800000",
        "1776763800000000",
    ],
)
def test_every_spelling_gives_the_same_moment(text):
    moment = parse_time(text)
    assert (moment, moment.tzinfo) == (MORNING, UTC)


def test_afternoon_is_not_taken_for_a_time_zone():
    assert parse_time("21 Apr 2026 9:30 PM").hour == 21


@pytest.mark.parametrize(
    "text", ["", "soon", "2026", "April 2026", "21 April", "09:30", "7", "2026-02-30", "31/31/2026"]
)
def test_part_of_a_date_is_never_completed_by_guessing(text):
    with pytest.raises(InputError, match="not a clear date"):
        parse_time(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "2026-04-03 if the day comes first, or 2026-03-04"),
        ("Friday 03.04.2026 09:30", "ambiguous"),
        ("03 04 2026", "not a clear date"),
        ("21-04-26", "four digits"),
        ("21 Apr 2026 15:00 IST", "IST is unknown or ambiguous"),
        ("46133.39", "format the cell as a date"),
    ],
)
def test_an_ambiguous_date_names_its_fix(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text)


def test_a_column_settles_the_order_only_if_it_agrees():
    assert date_order(["03/04/2026", "21/04/2026"]) is DateOrder.DAY_FIRST
    assert date_order(["03/04/2026", "04/21/2026"]) is DateOrder.MONTH_FIRST
    assert date_order(["21/04/2026", "04/21/2026"]) is None
    assert date_order(["03/04/2026", "2026-04-21"]) is None


@pytest.mark.parametrize("text", ["0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 00:00:00 GMT", "soon"])
def test_a_placeholder_in_a_feed_is_no_date(text):
    assert time_or_none(text) is None


@settings(derandomize=True, deadline=None)
@given(st.datetimes(datetime.min.replace(1980), datetime.min.replace(2100)), st.integers(-720, 840))  # noqa: DTZ901
def test_standard_spellings_round_trip(naive, minutes):
    moment = naive.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=minutes)))
    for text in (moment.isoformat(), format_datetime(moment), str(int(moment.timestamp()))):
        assert parse_time(text) == moment


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"0129:/-.+ ,TZ٣²", "2026", "Apr", "GMT", "pm", "99"])).map("".join)
)
def test_any_text_gives_a_utc_time_or_none(text):
    moment = time_or_none(text)
    assert moment is None or moment.tzinfo is UTC
