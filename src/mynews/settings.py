"""Settings: a TOML file in the home folder, then the environment, then options."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    SettingsConfigDict,
)

from mynews.domain.mail import Security
from mynews.errors import SetupError


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


def _base_path(value: object) -> str:
    path = f"/{str(value).strip('/')}".rstrip("/")
    if len(path) > 100 or not re.fullmatch(r"(/[\w-][\w.-]*)*", path, re.ASCII):
        raise ValueError("give a path such as /news, of up to 100 letters, digits and . _ - /")
    return path


def _origin(value: str) -> str:
    """The origin as a browser writes it: in lower case, and without a default port.

    >>> _origin("https://News.Example:443/")
    'https://news.example'
    """
    origin = value.lower().removesuffix("/")
    if not re.fullmatch(r"https?://([\w.-]{1,253}|\[[\da-f:]+\])(:\d{1,5})?", origin, re.ASCII):
        raise ValueError("name each origin like https://news.example.org, with no path or *")
    return origin.removesuffix(":443" if origin.startswith("https") else ":80")


Origins = Annotated[
    tuple[Annotated[str, AfterValidator(_origin)], ...], NoDecode, BeforeValidator(_split_commas)
]
Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MYNEWS_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    home: Path = Field(default_factory=lambda: user_data_path("mynews", appauthor=False))
    database_url: str = Field(default="", repr=False)
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    taxonomy: Path | None = None
    fetch_allow: Names = ()
    """Private hosts that feeds may come from."""
    public_url: str = ""
    """The address at which readers reach the pages, for the links in mail."""
    hosts: Names = ()
    """Host names that the web interface answers to, besides loopback's."""
    cors_origins: Origins = ()
    """Sites whose pages may call the API, with browser tokens."""
    base_path: Annotated[str, BeforeValidator(_base_path)] = ""
    """The path under which everything is served, such as /news."""
    request_rate: float = Field(default=2_000, gt=0)
    """Requests a second from one address, averaged over ten seconds."""
    keep_days: int = Field(default=90, ge=0)
    """How long a feed's unread articles are kept. 0 means for ever."""
    keep_impression_days: int = Field(default=0, ge=0, le=36_500)
    """How long `shown` events are kept. 0 means for ever."""
    smtp_host: str = ""
    """Without it, no mail is sent."""
    smtp_port: int | None = Field(default=None, ge=1, le=65535)
    smtp_security: Security | None = None
    """By default TLS on port 465, and STARTTLS on any other."""
    smtp_user: str = ""
    smtp_password: SecretStr = SecretStr("")
    mail_from: str = ""

    @field_validator("hosts")
    @classmethod
    def _with_public_host(cls, hosts: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        return (*hosts, url) if (url := info.data.get("public_url")) else hosts

    def without_mail(self) -> Self:
        """For an install that must send nothing, or a machine that need not know the password."""
        return self.model_copy(update={"smtp_host": "", "smtp_password": SecretStr("")})


def load_settings(**options: Any) -> Settings:
    """The settings in force. An option that is None counts as not given."""
    given = EnvSettingsSource(Settings)() | {k: v for k, v in options.items() if v is not None}
    home = Path(given.pop("home", None) or Settings.model_construct().home).expanduser()
    file = home / "settings.toml"
    try:
        written = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
        if isinstance(written.get("taxonomy"), str):
            written["taxonomy"] = home / Path(written["taxonomy"]).expanduser()
        chosen: dict[str, Any] = written | given | {"home": home}
        return Settings(**chosen)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        place = "" if name in given else f"{file}: "
        cause = "there is none of that name" if "extra" in problem["type"] else problem["msg"]
        raise SetupError(f"{place}setting {name!r}: {cause}") from error
    except (OSError, ValueError) as error:
        raise SetupError(f"{file}: {error}") from error
