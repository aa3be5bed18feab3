import subprocess
import sys

import pytest

from mynews.domain.times import now
from mynews.service.intake.ingest import ingest_articles
from tests.support.news import newsroom


@pytest.mark.parametrize("caller", ["key", "token"])
def test_generated_requests_get_no_server_error_and_only_documented_answers(
    install, address, api, key, tmp_path, caller
):
    ingest_articles(install, newsroom(each=2), now())
    checks = "not_a_server_error,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json"]
    options = ["--checks", checks, "--phases", "fuzzing", "--max-examples", "15", "--seed", "1"]
    if caller == "token":
        key = api.post("/tokens", json={"user": "ann"}).json()["token"]
        (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.user" = "ann"\n')
        options += ["--include-path-regex", "(events|recommendations|rank|related|trending)$"]
    header = ["--header", f"Authorization: Bearer {key}"]
    run = subprocess.run(command + options + header, capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
