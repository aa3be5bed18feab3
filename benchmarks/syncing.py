"""Times each app's first sync, and a sync with nothing new, on the heavy reader's install.

The apps are the tests' models. Times are the server's CPU seconds, without the app's.
"""

import argparse
import time
from pathlib import Path

from benchmarks import library
from mynews.service.install import Install
from mynews.service.people import logins
from mynews.service.people.logins import TokenKind
from mynews.settings import Settings
from tests.support.apps import App, CapyReader, FluentReader, NetNewsWire, ReadYou
from tests.support.phones import Phone
from tests.support.serving import serving

FEEDS, ARTICLES = 500, 100_000


def server_seconds(app: App) -> float:
    """The server runs in other threads of this process."""
    before = time.process_time() - time.thread_time()
    app.sync()
    return time.process_time() - time.thread_time() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="the install is built here, unless it exists")
    home = parser.parse_args().home
    is_new = not home.exists()
    with Install(Settings(home=home, database_url="", encoder="lexical")) as install:
        if is_new:
            library.build(install, FEEDS, ARTICLES)
        with serving(install) as address, Phone(address) as phone:
            phone.timeout = None
            secret = logins.start(install, library.READER, TokenKind.CLIENT)
            phone.headers["Authorization"] = f"GoogleLogin auth={secret}"
            phone.ids()  # loads the engine and makes the edition
            fluent = FluentReader(phone)
            fluent.limit = 250
            for app in (fluent, CapyReader(phone), NetNewsWire(phone), ReadYou(phone)):
                first, idle = server_seconds(app), server_seconds(app)
                name = type(app).__name__
                print(f"{name}: {len(app.held):,} items in {first:.1f} s, then {idle:.2f} s")


if __name__ == "__main__":
    main()
