from contextlib import suppress
from datetime import timedelta

import pytest

from mynews.domain.times import now
from mynews.errors import AccessError, InputError, NotFoundError, ThrottledError
from mynews.service.people import accounts, erasing, logins
from mynews.service.people.logins import TokenKind
from mynews.service.reading import preferences
from mynews.service.throttle import Throttle
from tests.support.readers import PASSWORD, sign_up

HOME = "192.0.2.1"


@pytest.fixture(autouse=True)
def _accounts(install):
    sign_up(install, "ann", "bob")


def guess(throttle, name, address, at):
    with suppress(AccessError), throttle.attempt(name, address, at):
        raise AccessError


def enter(throttle, name, address, at):
    with throttle.attempt(name, address, at):
        return True


def test_a_session_lasts_until_logout(install):
    secret = logins.log_in(install, "ann", PASSWORD, HOME)
    assert logins.user_of(install, secret) == "ann"
    logins.log_out(install, secret)
    with pytest.raises(AccessError):
        logins.user_of(install, secret)


def test_a_session_expires_but_a_phone_stays_logged_in(install, monkeypatch):
    session, phone = logins.start(install, "ann"), logins.start(install, "ann", TokenKind.CLIENT)
    monkeypatch.setattr(logins, "now", lambda: now() + timedelta(days=31))
    assert logins.user_of(install, phone, TokenKind.CLIENT) == "ann"
    with pytest.raises(AccessError):
        logins.user_of(install, session)


def test_the_private_feeds_secret_is_no_login(install):
    secret = logins.new_feed_token(install, "ann")
    for kind in (TokenKind.SESSION, TokenKind.CLIENT):
        with pytest.raises(AccessError):
            logins.user_of(install, secret, kind)


def test_only_its_owner_can_revoke_a_phone(install):
    logins.start(install, "ann", TokenKind.CLIENT, "Phone")
    [phone] = logins.clients(install, "ann")
    with pytest.raises(NotFoundError):
        logins.revoke(install, "bob", phone.digest)
    logins.revoke(install, "ann", phone.digest)
    assert logins.clients(install, "ann") == []


def test_a_client_that_logs_in_at_every_start_displaces_no_other(install):
    for name in ["Phone", *["Newsboat"] * 9]:
        logins.start(install, "ann", TokenKind.CLIENT, name)
    assert [token.name for token in logins.clients(install, "ann")] == ["Phone", *["Newsboat"] * 5]


def test_guessing_is_stopped_but_the_owner_gets_in_from_elsewhere(install):
    for _ in range(5):
        with pytest.raises(AccessError):
            logins.log_in(install, "ann", "a guess", "198.51.100.7")
    with pytest.raises(ThrottledError, match="5 minutes"):
        logins.log_in(install, "ann", PASSWORD, "198.51.100.7")
    assert logins.log_in(install, "ann", PASSWORD, HOME)


def test_guesses_from_many_addresses_bar_only_new_ones_and_for_a_minute():
    throttle = Throttle()
    enter(throttle, "ann", HOME, 0)
    for host in range(20):
        guess(throttle, "ann", f"198.51.100.{host}", 0)
    assert enter(throttle, "ann", HOME, 1)
    with pytest.raises(ThrottledError, match="a minute"):
        enter(throttle, "ann", "203.0.113.9", 1)
    assert enter(throttle, "ann", "203.0.113.9", 61)


def test_one_address_cannot_try_every_name_even_between_good_logins():
    throttle = Throttle()
    for number in range(30):
        enter(throttle, "bob", HOME, 0)
        guess(throttle, f"user {number}", HOME, 0)
    with pytest.raises(ThrottledError):
        enter(throttle, "ann", HOME, 1)


def test_there_is_only_one_first_account(install):
    with pytest.raises(AccessError):
        accounts.create(install, "eve", PASSWORD, only_first=True)


def test_preferences_are_kept_for_each_reader(install):
    preferences.change(install, "ann", size=10, times=["18", "7:30"])
    preferences.change(install, "ann", ranker="tree")
    chosen = preferences.of(install, "ann")
    assert (chosen.size, chosen.times, chosen.ranker) == (10, ("07:30", "18:00"), "tree")
    assert preferences.of(install, "bob").size == 20


@pytest.mark.parametrize(
    "wrong",
    [{"size": 0}, {"size": "x"}, {"ranker": "x"}, {"times": ["25:00"]}, {"time_zone": "../x"}],
)
def test_a_wrong_preference_changes_none(install, wrong):
    with pytest.raises(InputError):
        preferences.change(install, "ann", images=True, **wrong)
    assert not preferences.of(install, "ann").images


@pytest.mark.parametrize("change", ["new password", "erased", "namesake"])
def test_a_login_under_way_does_not_outlive_its_password(install, monkeypatch, change):
    check = accounts.check_password

    def check_while_it_changes(*given):
        check(*given)
        if change == "new password":
            accounts.set_password(install, "ann", "another password")
        else:
            erasing.erase(install, "ann")
        if change == "namesake":
            accounts.create(install, "ann", "another password")

    monkeypatch.setattr(accounts, "check_password", check_while_it_changes)
    with pytest.raises(AccessError):
        logins.log_in(install, "ann", PASSWORD, HOME)


def test_a_namesake_inherits_no_login(install):
    secrets = {kind: logins.start(install, "ann", kind) for kind in TokenKind}
    erasing.erase(install, "ann")
    with pytest.raises(AccessError):
        logins.new_feed_token(install, "ann")
    sign_up(install, "ann")
    for kind, secret in secrets.items():
        with pytest.raises(AccessError):
            logins.user_of(install, secret, kind)
