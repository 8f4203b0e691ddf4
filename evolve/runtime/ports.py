"""Finding a port for a server, and the addresses at which it is reached."""

import errno
import os
import socket
from ipaddress import ip_address
from typing import Annotated

from engine.errors import UserError
from engine.limits import Range

LOOPBACK = "127.0.0.1"
LOCAL_HOSTS = (LOOPBACK, "localhost", "::1")
Port = Annotated[int, Range(0, 65535)]


def addresses(host: str) -> list[str]:
    """Where a server that listens on `host` is reached. For all interfaces, that is loopback and then each network."""
    import psutil

    if host not in ("0.0.0.0", "::"):
        return [host]
    family, local = (socket.AF_INET6, "::1") if host == "::" else (socket.AF_INET, LOOPBACK)
    cards = psutil.net_if_addrs().values()
    own = (ip_address(each.address) for card in cards for each in card if each.family == family)
    return [local, *(str(each) for each in own if not each.is_loopback and not each.is_link_local)]


def is_local(host: str | None) -> bool:
    """Whether a name stands for whichever machine uses it."""
    try:
        return (address := ip_address(host or "")).is_loopback or address.is_unspecified
    except ValueError:
        return host == "localhost"


def _bind(port: int, host: str) -> int:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if os.name != "nt":  # as servers do; on Windows it would let us take a port that is in use
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return int(probe.getsockname()[1])


def free_port(wanted: int | None, usual: int, host: str = LOOPBACK) -> int:
    """The wanted port; or without a wish the usual one, and any if that is taken."""
    try:
        return _bind(usual if wanted is None else wanted, host)
    except OSError as error:
        if isinstance(error, socket.gaierror) or error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
            raise UserError(f"host: {host!r} is no address of this machine. Use {LOOPBACK}, or leave it out.") from None
        if wanted is None:
            return free_port(0, usual, host)
        raise UserError(
            f"port: {wanted} cannot be used on {host} ({error.strerror}). Choose another, or leave it out."
        ) from None
