import pytest

from mynews.errors import SetupError
from mynews.settings import load_settings


def test_options_override_the_environment_which_overrides_the_file(tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text('encoder = "file"\nkeep_days = 7\nhosts = ["a"]')
    monkeypatch.setenv("MYNEWS_HOME", str(tmp_path))
    monkeypatch.setenv("MYNEWS_ENCODER", "environment")
    monkeypatch.setenv("MYNEWS_FETCH_ALLOW", "nas.local, 127.0.0.1")
    settings = load_settings(encoder=None)
    assert (settings.encoder, settings.keep_days, settings.hosts) == ("environment", 7, ("a",))
    assert settings.fetch_allow == ("nas.local", "127.0.0.1")
    assert load_settings(encoder="option").encoder == "option"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("encodr = 'x'", "'encodr'"), ("keep_days = -1", "'keep_days'"), ("\nencoder = ", "line 2")],
)
def test_a_bad_settings_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text + "\n")
    with pytest.raises(SetupError, match=f"settings.toml.*{cause}"):
        load_settings(home=tmp_path)
