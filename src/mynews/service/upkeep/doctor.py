"""Checking an install, part by part."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from mynews.domain.articles import Article
from mynews.domain.times import SKEW, moment, now
from mynews.errors import MyNewsError, SetupError, StoreError
from mynews.limits import MEGABYTE
from mynews.service.install import Install
from mynews.service.intake import newsletters
from mynews.service.learning.analysers import load_analyser
from mynews.service.mail import relay
from mynews.service.rankers import available_rankers
from mynews.settings import Settings
from mynews.store import clock, documents, experiments, feeds, mailboxes, recipients
from mynews.store.database import FORMAT
from mynews.store.mailboxes import Mailbox

LEAST_FREE_BYTES = 200 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Finding:
    part: str
    ok: bool
    detail: str


def examine(settings: Settings) -> Iterator[Finding]:
    yield _finding("encoder", lambda: _encoder(settings))
    try:
        install = Install(settings)
    except MyNewsError as error:
        yield Finding("database", False, str(error))
        return
    with install:
        yield _finding("disk", lambda: _disk(settings))
        yield _finding("database", lambda: _database(install))
        yield _finding("clock", lambda: _clock(install))
        yield _finding("learning", lambda: _learning(install))
        yield _finding("feeds", lambda: _feeds(install))
        yield from _experiment(install)
        yield from _mail(install)


def _finding(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(part, True, check())
    except MyNewsError as error:
        return Finding(part, False, str(error))


def _encoder(settings: Settings) -> str:
    analyser = load_analyser(settings)
    analyser.encode([Article("", "The ferry is late")])
    return f"{settings.encoder}, {analyser.dimensions} dimensions"


def _disk(settings: Settings) -> str:
    free = shutil.disk_usage(settings.home).free
    detail = f"{free // MEGABYTE:,} MB free in {settings.home}"
    if free < LEAST_FREE_BYTES:
        raise SetupError(f"Only {detail}. Writes will be refused when it is full.")
    return detail


def _database(install: Install) -> str:
    if faults := install.database.integrity_errors():
        raise StoreError(f"Damaged ({faults[0]}). Move it aside and run `mynews restore`.")
    return f"{install.database.name}, format {FORMAT}"


def _clock(install: Install) -> str:
    present = now()
    with install.database.read() as db:
        trusted, polled = clock.readings(db).trusted, feeds.latest_success(db)
    says, then = f"The clock says {present:%Y-%m-%d %H:%M} UTC", f"{moment(trusted):%Y-%m-%d}"
    if present.timestamp() < trusted - SKEW:
        raise SetupError(f"{says}, but MyNews has already run on {then}. Set it right.")
    if present.timestamp() < polled - SKEW:
        raise SetupError(
            f"{says}, but a feed was polled at {moment(polled):%Y-%m-%d %H:%M}. "
            "If the clock is right now, the next refresh corrects what it stamped."
        )
    if present.timestamp() > trusted + clock.LONGEST_STEP + clock.LONGEST_LAG:
        raise SetupError(
            f"{says}, and MyNews last ran on {then}. "
            "If the clock is right, pruning goes by it again after a day."
        )
    return f"{present:%Y-%m-%d %H:%M} UTC"


def _learning(install: Install) -> str:
    live = install.learner.ask(lambda engine: engine.live)
    with install.database.read() as db:
        pending = documents.count_pending(db)
    if skipped := install.learner.skipped:
        numbers = ", ".join(map(str, sorted(skipped)[:10]))
        raise StoreError(f"These log entries cannot be learned from, and are skipped: {numbers}.")
    entries = install.learner.position
    return f"{entries:,} log entries, {live:,} live articles, {pending:,} awaiting analysis"


def _feeds(install: Install) -> str:
    with install.database.read() as db:
        subscribed, failing = feeds.counts(db)
    hint = "; `mynews feeds list` gives each cause" if failing else ""
    return f"{subscribed:,} subscribed to, {failing:,} failing{hint}"


def _experiment(install: Install) -> Iterator[Finding]:
    with install.database.read() as db:
        running = experiments.running(db)
    if running:
        missing = {v.ranker for v in running.variants} - set(available_rankers(install.own_rankers))
        faults = (f" The ranker {name!r} is not installed." for name in sorted(missing))
        yield Finding("experiment", not missing, f"{running.name} is running.{''.join(faults)}")


def _mail(install: Install) -> Iterator[Finding]:
    """Nothing, for an install that uses no mail. Servers are logged in to, but nothing is sent."""
    with install.database.read() as db:
        addresses, connected = recipients.every(db), mailboxes.every(db)
    if addresses or relay.is_wanted(install.settings):
        yield _finding("smtp", lambda: _smtp(install.settings))
    for recipient in addresses:
        if recipient.problem:
            yield Finding("smtp", False, f"{recipient.user}: {recipient.problem}")
    for mailbox in connected:
        finding = _finding("imap", partial(_imap, install, mailbox))
        yield replace(finding, detail=f"{mailbox.user}: {finding.detail}")


def _smtp(settings: Settings) -> str:
    configured = relay.configured(settings)
    with configured.session():
        return f"{configured.server.host} takes mail from {configured.sender.addr_spec}"


def _imap(install: Install, mailbox: Mailbox) -> str:
    with newsletters.examined(install, mailbox):
        skipped = "".join(f" Left out: {cause}" for cause in mailbox.skipped[:1])
        failed = f" The last check failed: {mailbox.problem}" if mailbox.problem else ""
        return f"“{mailbox.folder}” on {mailbox.host} can be read.{failed}{skipped}"
