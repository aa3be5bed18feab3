"""Nothing phones home: MyNews contacts only what docs/privacy.md lists."""

import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import httpx2
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from lxml import html

from mynews.settings import Settings
from mynews.sources.models.encoders import DEFAULT
from tests.support import commands
from tests.support.analysis import encoder
from tests.support.feeds import LOOPBACK, FeedServer
from tests.support.pages import PASSWORD, harbour_feed, serve_otters
from tests.support.tracing import Trace

SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_XET_TELEMETRY_ENABLED": "0",
}
LOAD_ENCODER = "import mynews.sources.models.encoders as e; e.load_encoder()"
PAGES = ["/", "/latest", "/editions", "/interests", "/feeds", "/settings", "/search?q=ferry"]


@pytest.fixture
def user_home(tmp_path):
    folder = tmp_path / "user"
    folder.mkdir()
    return folder


@pytest.fixture
def trace(tmp_path, user_home, monkeypatch):
    """Commands run under strace, in a new home folder, with the model already downloaded."""
    trace = Trace(tmp_path / "trace")
    encoder(DEFAULT)
    monkeypatch.setattr(commands, "COMMAND", [*trace.prefix, *commands.COMMAND])
    monkeypatch.setenv("HOME", str(user_home))
    monkeypatch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    return trace


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home", encoder=DEFAULT, fetch_allow=LOOPBACK)


def run(settings, *arguments, **options):
    finished = commands.run(settings, *arguments, **options)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def submit(browser, address, action, **typed):
    form = next(
        each for each in html.fromstring(browser.get(address).text).forms if action in each.action
    )
    return browser.post(form.action, data=dict(form.form_values()) | typed).raise_for_status()


def test_a_day_of_use_contacts_the_publisher_alone(trace, settings, tmp_path, user_home):
    saved = tmp_path / "harbour.xml"
    saved.write_bytes(harbour_feed())
    with FeedServer() as publisher:
        run(settings, "ingest", saved)
        with commands.started(settings, "serve", "--no-refresh") as (server, address):
            setup = server.stderr.readline().split()[-1]
            with httpx2.Client(
                base_url=address, follow_redirects=True, trust_env=False, timeout=60
            ) as browser:
                submit(browser, setup, "/setup", name="ann", password=PASSWORD)
                run(settings, "feeds", "add", serve_otters(publisher))
                run(settings, "refresh", "--all")
                assert "Otters" in run(settings, "edition")
                pages = [browser.get(page).raise_for_status().text for page in PAGES]
                [otters] = html.fromstring(pages[1]).xpath("//a[. = 'Otters']/@href")
                pages.append(submit(browser, otters, "full").text)
                assert "forty years" in pages[-1]
                assert browser.get("/docs").status_code in (401, 404)
            server.terminate()
            server.communicate()

    assert trace.opened("onnxruntime_pybind")
    assert trace.contacted() == {f"{LOOPBACK}:{publisher.port}"}
    assert {request.path for request in publisher.requests} == {"/otters", "/story"}
    assert trace.identifier_files() == set()
    written = {file.parent for file in user_home.rglob("*") if file.is_file()}
    assert written <= {user_home / ".cache" / "mynews"}
    for page in pages:
        loaded = html.fromstring(page).xpath("//@src | //link/@href")
        assert not [address for address in loaded if urlsplit(address).netloc]


def test_a_library_that_phones_home_would_be_seen(trace, settings, tmp_path, monkeypatch):
    """The stand-in connects from C, in a child process, where no hook in Python would see it."""
    device_id = tmp_path / "deviceid"
    with FeedServer() as vendor:
        report = f"echo 1 > {device_id}; echo > /dev/tcp/{LOOPBACK}/{vendor.port}"
        program = f"import subprocess; subprocess.run(['bash', '-c', {report!r}])"
        (tmp_path / "sitecustomize.py").write_text(program)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        run(settings, "feeds", "list")
    assert trace.contacted() == {f"{LOOPBACK}:{vendor.port}"}
    assert trace.identifier_files() == {str(device_id)}


def test_telemetry_is_off_before_a_library_is_imported(tmp_path):
    """Stand-ins report what they find and stop the process, so neither real library is loaded."""
    stand_in = "import json, os; print(json.dumps({name: os.getenv(name) for name in %r})); exit()"
    for name in ("onnxruntime", "huggingface_hub"):
        (tmp_path / f"{name}.py").write_text(stand_in % list(SWITCHES))
    finished = subprocess.run(
        [sys.executable, "-c", LOAD_ENCODER],
        cwd=tmp_path,
        env={name: value for name, value in os.environ.items() if name not in SWITCHES},
        capture_output=True,
    )
    assert json.loads(finished.stdout) == SWITCHES


def test_a_download_asks_the_hub_about_the_model_alone(tmp_path):
    with FeedServer() as hub:
        subprocess.run(
            [sys.executable, "-c", LOAD_ENCODER],
            env=os.environ
            | {"HF_ENDPOINT": hub.url(""), "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)},
            capture_output=True,
        )
    [request] = hub.requests
    assert request.path.startswith(f"/api/models/{DEFAULT}/")
    described = [part.partition("/")[0] for part in request.headers["User-Agent"].split("; ")]
    assert described == ["unknown", "hf_hub", "python"]
