"""Commands that run the server."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from mynews.cli.options import open_install, settings
from mynews.cli.output import progress, warn

MOST_WORKERS = 64

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    refresh: Annotated[bool, typer.Option(help="Poll feeds as they fall due.")] = True,
    workers: Annotated[
        int, typer.Option(min=1, max=MOST_WORKERS, help="Serve from this many processes.")
    ] = 1,
) -> None:
    """Serve the pages and the APIs, and poll the feeds."""
    from mynews.server.run import address_of, listen, run
    from mynews.server.supervisor import supervise
    from mynews.service.people import accounts
    from mynews.web.app import Access

    with listen(host, port) as listener, open_install() as install:
        access, address = Access(), address_of(listener) + install.settings.base_path
        message = f"MyNews is at {address}"
        if not accounts.names(install):
            message += f"\nCreate your account at {address}/setup?token={access.setup_token}"
        on_ready = partial(warn, message)
        if workers == 1:
            run(install, listener, access, polling=refresh, on_ready=on_ready)
        else:
            supervise(
                workers, install.settings, listener, access, polling=refresh, on_ready=on_ready
            )


def demo(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Try MyNews on a small fictional sample. Nothing is fetched from feeds, or kept."""
    from mynews.server.run import address_of, listen, run
    from mynews.service.install import Install
    from mynews.service.intake.demo import READER, fill
    from mynews.web.app import Access

    with listen(host, port) as listener, TemporaryDirectory(prefix="mynews-demo-") as home:
        temporary = settings().model_copy(update={"home": Path(home), "database_url": ""})
        with Install(temporary.without_mail()) as install:
            with progress() as report:
                fill(install, report)
            address = address_of(listener) + temporary.base_path
            message = f"The demo is at {address} (Ctrl+C stops it)"
            access = Access(demo_user=READER)
            run(install, listener, access, polling=False, on_ready=lambda: warn(message))
