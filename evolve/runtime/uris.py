"""The URI of an MLflow store, read as SQLAlchemy reads it. That is imported only once there is a URI to read."""

import contextlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import UserError
from evolve.files.text import user_path

if TYPE_CHECKING:
    from sqlalchemy import URL

# Within a text, a URI ends at a space or a quote, except in its password.
_URI = re.compile(r"""[\w+]+://(?:[^\s:/]*:[^@\n]*@)?[^\s'"]*""")
_SECRET = r"\w*(?i:passw|pwd|secret|token|odbc_connect)\w*"


def _parsed(uri: str) -> "URL":
    from sqlalchemy import make_url

    return make_url(uri)


def is_server(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def sqlite_uri(path: Path, like: str = "") -> str:
    """The URI of a database file, with the options of the URI `like`."""
    _, mark, options = like.partition("?") if "://" in like else ("", "", "")
    return "sqlite:///" + path.as_posix().replace("%", "%25").replace("?", "%3F") + mark + options


def named_file(text: str) -> str | None:
    """The database file that a URI or a plain path names."""
    if "://" not in text:
        return text if text.endswith((".db", ".sqlite", ".sqlite3")) else None
    if plain := re.fullmatch(r"sqlite:///([^%?]+)", text):  # as every launch has, for which it would take 0.2 s to load
        return plain[1]
    return _parsed(text).database if text.startswith("sqlite") else None


def database_file(uri: str) -> Path | None:
    return Path(name) if (name := named_file(uri)) else None


def checked_uri(text: str) -> str:
    """A store as the user named it, as a URI in which a database has its absolute path."""
    setting = f"mlflow.uri or MLFLOW_TRACKING_URI: {without_password(text)}"
    if text.startswith("file:") or not ("://" in text or named_file(text) or text.startswith("databricks")):
        raise UserError(
            f"{setting} is a folder store, which MLflow no longer supports. "
            "Use sqlite:///path/to/mlflow.db or a server's http:// address."
        )
    with contextlib.suppress(ValueError):
        if name := named_file(text):
            return sqlite_uri(user_path(name).absolute(), text)
        if "://" not in text or not (url := _parsed(text)).password:
            return text
        if is_server(text):
            return url.render_as_string(hide_password=False)  # with the password's / escaped, as HTTP needs it
        if "@" not in str(url.host):
            return text
    raise UserError(f"{setting} is no URI. Write scheme://host:port/path, and a password's @ as %40.")


def _public(found: re.Match[str]) -> str:
    if not {"@", "?"} & set(found[0]):  # such as the `pkg://` in every job's Hydra files
        return found[0]
    try:
        url = _parsed(found[0])
    except ValueError:  # its port is no number
        return re.sub("://.*@", "://", found[0])
    public = url.difference_update_query([key for key in url.query if re.fullmatch(_SECRET, key)])
    host = url.host and url.host.rpartition("@")[2]  # for HTTP, a password ends at the last @
    public = public.create(url.drivername, None, None, host, url.port, url.database, public.query)
    return found[0] if public == url else public.render_as_string()


def without_password(text: str) -> str:
    """A text with no credentials in its URIs, or in the parts of them that errors quote."""
    return _URI.sub(_public, re.sub(rf"""([?&]{_SECRET}=)[^\s&'"]+""", r"\1***", text))
