import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.times import DAY, HOUR
from mynews.engine.state.popularity import CrowdConfig
from mynews.engine.state.user import UserConfig, UserState
from tests.support.documents import NOON, about, document, newsstand
from tests.support.engines import Install, count


def energy(install, user="ann"):
    return install.engine.profile(user, NOON).energy


def popularity(install, id):
    for n in range(CrowdConfig().quorum):
        install.add(document("elsewhere", "comet", feeds=frozenset()))
        install.read("elsewhere", user=f"bystander {n}")
    return install.rank("nobody", [id], NOON, "popular")[0].score


def test_a_read_before_its_article_hides_it_at_once_and_counts_once_it_is_analysed():
    install = Install()
    install.read("early", "early")
    install.add(document("early", "chess", analysis=None))
    assert (install.ids(), energy(install)) == ([], 0)
    install.restart()
    install.add(document("early", "chess"), document("early", "chess"))
    assert (energy(install), popularity(install, "early")) == pytest.approx((1, 1))


def test_a_read_that_is_taken_back_while_it_waits_never_counts():
    install = Install()
    install.read("early")
    install.act(ActionType.UNREAD, "early")
    install.add(document("early", "chess"))
    assert (install.ids(), energy(install), popularity(install, "early")) == (["early"], 0, 0)


def test_a_repeated_read_counts_once_even_after_an_undo():
    install = Install(about("chess", 1))
    install.read("chess-0", "chess-0")
    install.act(ActionType.UNREAD, "chess-0")
    assert (install.ids(), energy(install), popularity(install, "chess-0")) == (["chess-0"], 0, 0)
    install.read("chess-0")
    assert (energy(install), popularity(install, "chess-0")) == pytest.approx((1, 1))


def test_marking_as_read_only_hides_and_opening_it_later_teaches():
    install = Install(about("chess", 1))
    install.read("chess-0", weight=0)
    assert (install.ids(), energy(install)) == ([], 0)
    install.read("chess-0")
    assert energy(install) == pytest.approx(1)


def test_a_star_adds_to_a_read_and_its_undo_leaves_the_read():
    install = Install(about("chess", 1))
    install.read("chess-0")
    install.send(EventType.STAR, "chess-0")
    assert energy(install) == pytest.approx(2)
    install.act(ActionType.UNSTAR, "chess-0")
    assert (install.ids(), energy(install)) == ([], pytest.approx(1))


def test_a_weak_read_that_turns_out_to_be_scrolling_stays_hidden_and_teaches_nothing():
    install = Install(about("chess", 1))
    install.read("chess-0", weight=0.3)
    assert energy(install) == pytest.approx(0.3)
    install.restart()
    install.act(ActionType.SCROLLED_PAST, "chess-0")
    assert (install.ids(), energy(install)) == ([], 0)


def test_an_event_of_an_unhandled_type_changes_nothing():
    install = Install(newsstand(5))
    install.read("chess-0")
    before = install.edition()
    install.send("share", "chess-1")
    assert install.edition() == before


def test_an_import_of_old_stars_does_not_erase_interests():
    install = Install([*newsstand(), *about("lifestyle/knitting", 400, hours_old=20_000)])
    install.read(*(f"chess-{n}" for n in range(8)))
    stars = [f"lifestyle/knitting-{n}" for n in range(400)]
    install.send(EventType.STAR, *stars, at=NOON - 700 * DAY)
    assert count("chess", install.ids()) >= 5


def test_a_long_history_does_not_bring_back_what_was_read_today():
    install = Install(about("chess", 3), unpacked_marks=500)
    install.read("chess-0", weight=0)
    install.read(*map(str, range(2_500)), weight=0, at=NOON - 300 * DAY)
    assert sorted(install.ids()) == ["chess-1", "chess-2"]
    assert len(install.engine.save().readers["ann"]["history"]["marks"]) < 1_500


def test_a_read_revives_an_evicted_article():
    install = Install([document("old", "opera", hours_old=9000), *newsstand(5)], fewest_live=10)
    assert install.engine.live == 40
    install.read("old")
    assert (install.engine.live, popularity(install, "old")) == (41, 1)


def test_a_log_whose_articles_were_all_sent_first_still_has_a_crowd():
    install = Install([*about("opera", 5, hours_old=2000), *about("chess", 100)], fewest_live=10)
    for n in range(5):
        install.read("opera-3", user=str(n), at=NOON - 1999 * HOUR)
    install.add(*about("comet", 100))
    [first] = install.edition(at=NOON - 1999 * HOUR, ranker="popular", size=1)
    assert (first.id, first.score) == ("opera-3", 5)


def test_one_event_from_a_broken_clock_stops_no_count():
    install = Install(about("chess", 2))
    install.read("chess-1")
    install.read("chess-0", at=NOON + 7000 * 365 * DAY)
    install.read("chess-0", user="bob")
    assert popularity(install, "chess-0") == pytest.approx(2)


def test_the_live_index_is_capped_and_one_wrong_date_evicts_nothing():
    assert Install(about("chess", 300), fewest_live=10, most_live=50).engine.live <= 55
    future = document("future", "comet", hours_old=-90_000)
    assert Install([future, *about("chess", 300)], fewest_live=100).engine.live == 301


def test_an_undated_article_is_as_old_as_its_first_event():
    install = Install(
        [document("undated", "chess", dated=False), document("x", "opera", hours_old=5)]
    )
    install.read("undated", user="bob", at=NOON - DAY)
    assert install.ids(ranker="newest") == ["x", "undated"]


def test_a_removed_article_leaves_the_profiles_of_readers_in_memory_and_on_disk():
    install = Install([*about("chess", 1), *about("opera", 2)])
    install.read("chess-0", user="saved")
    install.restart()
    install.read("chess-0")
    install.remove("chess-0")
    assert (energy(install), energy(install, "saved")) == (0, 0)
    assert len(install.ids()) == len(install.ids("saved")) == 2


def test_an_erased_user_is_named_nowhere_and_starts_afresh():
    install = Install(newsstand(5))
    install.read("chess-0", "not yet here", user="erin")
    install.read("opera-0", user="bob")
    install.checkpoint()
    install.engine.erase("erin")
    assert "erin" not in repr(install.engine.save())
    assert (energy(install, "erin"), popularity(install, "chess-0")) == (0, 0)


ROOM_FOR_3 = 3.5 * UserState("new", UserConfig()).bytes


@pytest.mark.parametrize("limit", [{"most_users": 3}, {"most_bytes": ROOM_FOR_3}])
def test_only_so_many_saved_readers_stay_in_memory(limit):
    install = Install(newsstand(5), **limit)
    for n in range(10):
        install.read("chess-0", user=str(n))
    assert install.engine.unsaved == 10
    install.checkpoint()
    assert (install.engine.unsaved, install.engine.active) == (0, 3)
    assert energy(install, "0") == pytest.approx(1)


def test_a_reader_who_changes_while_a_checkpoint_is_written_stays_unsaved():
    install = Install(newsstand(5), most_users=0)
    install.read("chess-0")
    snapshot = install.engine.save()
    install.read("chess-1")
    install.archive.store(snapshot)
    install.engine.saved()
    assert install.engine.unsaved == 1
    assert "chess-1" not in install.ids()
