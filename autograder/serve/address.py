"""Where the site listens, and the address by which people reach it."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from autograder.errors import UserError
from autograder.messages import Message

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = 8000
    url: str = ""
    """Without a closing slash. Empty where people use whatever name the machine has."""

    @property
    def is_https(self) -> bool:
        return self.url.startswith("https:")

    @property
    def names(self) -> list[str] | None:
        """The host names that requests may carry; None for any."""
        if self.url:
            return [urlsplit(self.url).netloc, *LOOPBACK_NAMES]
        return [self.host, *LOOPBACK_NAMES] if is_loopback(self.host) else None

    def base_url(self, port: int) -> str:
        """`port` is the one in use, which the system chooses if ours is 0."""
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return self.url or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")


def checked_address(host: str, port: int, url: str, *, allow_http: bool) -> Address:
    name = ""
    if url:
        try:
            parts = urlsplit(url.lower())
            name, _ = parts.hostname or "", parts.port
        except ValueError:
            raise UserError(Message("serve-bad-url", url=url)) from None
        url = url.lower().removesuffix("/")
        if not name or url not in (f"http://{parts.netloc}", f"https://{parts.netloc}"):
            raise UserError(Message("serve-bad-url", url=url))
    in_the_clear = not is_loopback(host) or (url.startswith("http:") and not is_loopback(name))
    if in_the_clear and not allow_http:
        raise UserError(Message("serve-plain-http"))
    return Address(host, port, url)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
