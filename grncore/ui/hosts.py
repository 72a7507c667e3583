"""Which names the server answers to.

A web page can point a name of its own at this machine, and would then be able to use the app. So a
request is served only if its Host is a name that no stranger can own.

This is the only module that uses a part of Streamlit that is not public: `config.set_option`.
"""

import ipaddress
import socket
from fnmatch import fnmatch

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REFUSAL = (
    "grncore does not answer to this name. Use the address that it printed when it started, or "
    "start it with STREAMLIT_SERVER_ALLOWED_HOSTS set to this name."
)


def is_shared() -> bool:
    """Whether other computers can use the app, as when it serves a class or is behind a proxy."""
    named = set(st.get_option("server.allowedHosts")) - set(_LOOPBACK)
    return _listens_widely() or bool(named)


def _listens_widely() -> bool:
    return st.get_option("server.address") not in _LOOPBACK


class KnownHostsOnly:
    """Middleware that holds every request to `server.allowedHosts`, and says why it refuses.

    A server that is shared on a network also answers to its addresses and its machine's name.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._patterns = [*_LOOPBACK, *st.get_option("server.allowedHosts")]
        self._shared = _listens_widely()
        # Streamlit checks the WebSocket again, with a list that cannot say "any address".
        config.set_option("server.allowedHosts", ["*"] if self._shared else self._patterns)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        result = self._app
        if scope["type"] == "http" and not self._knows(Headers(scope=scope)):
            result = PlainTextResponse(_REFUSAL, 403)
        elif scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if not self._knows(headers) or _is_from_another_site(headers):
                result = WebSocketClose(1008)
        await result(scope, receive, send)

    def _knows(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        name = name.lower().rstrip(".")
        listed = any(fnmatch(name, pattern.lower()) for pattern in self._patterns)
        return listed or (self._shared and (_is_address(name) or _is_local_name(name)))


def _is_from_another_site(headers: Headers) -> bool:
    """Streamlit refuses these too, but first asks the internet for this machine's address."""
    origin = headers.get("origin")
    own = [f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")]
    return origin not in (None, *own, *st.get_option("server.corsAllowedOrigins"))


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _is_local_name(name: str) -> bool:
    """A name that only the local network resolves, or this machine's name in any domain."""
    first, _, domain = name.partition(".")
    return domain in ("", "local") or first == socket.gethostname().partition(".")[0].lower()
