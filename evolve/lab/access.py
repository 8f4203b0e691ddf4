"""Letting in only those who were given the lab's link."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_REFUSAL = "This lab needs its token. Open the whole link that `farkle lab` printed; each start makes a new one."


class TokenMiddleware:
    """Every request needs the token: in its address, or in the cookie that such a request leaves."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._cookie = f"farkle-lab-{port}"  # a browser shares its cookies between the ports of a host

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(), self._token.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        if scope["type"] == "lifespan" or self._is_token(HTTPConnection(scope).cookies.get(self._cookie, "")):
            await self._app(scope, receive, send)
        elif self._is_token(HTTPConnection(scope).query_params.get("token", "")):
            await self._app(scope, receive, send_with_cookie)
        else:
            refusal = PlainTextResponse(_REFUSAL, 403) if scope["type"] == "http" else WebSocketClose()
            await refusal(scope, receive, send)
