"""Showing an MLflow UI that listens on loopback at the lab's own address, which every visitor can reach."""

import re
from collections.abc import Mapping

import httpx
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

# Whoever may write to MLflow can have it read any file, and its assistant runs programs. So only these pass.
_API = r"ajax-api/2\.0/mlflow"
_READING = {
    "GET": rf"|static-files(/\w[\w.-]*)+|(model-versions/)?get-artifact|ajax-api/3\.0/mlflow/server-info|"
    rf"{_API}/(experiments|runs|metrics|artifacts|registered-models|model-versions)/[\w-]+|{_API}/users/current",
    "POST": rf"graphql|{_API}/([\w-]+/search(-datasets)?|artifacts/presigned-download-url)",
}
_REFUSAL = "The lab only reads MLflow. To change a run, start `farkle ui` on the lab's computer."
_GONE = "This MLflow UI is not running. Follow the link in the lab again."
_ASKED = ("content-type", "authorization")
_ANSWERED = ("content-type", "content-disposition", "cache-control", "x-content-type-options", "www-authenticate")


async def relayed(servers: Mapping[str, str], request: Request) -> Response:
    """`servers` has the address of each UI, by the name that the request's path gives it."""
    server, path = servers.get(request.path_params["server"]), request.path_params["path"]
    if not server:
        return PlainTextResponse(_GONE, 404)
    if request.method not in _READING or not re.fullmatch(_READING[request.method], path):
        return PlainTextResponse(_REFUSAL, 403)
    headers = {name: request.headers[name] for name in _ASKED if name in request.headers}
    try:
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            url, body = f"{server}/{path}?{request.url.query}", await request.body()
            answer = await client.request(request.method, url, content=body, headers=headers)
    except httpx.TransportError:
        return PlainTextResponse(_GONE, 502)
    return Response(
        answer.content, answer.status_code, {x: answer.headers[x] for x in _ANSWERED if x in answer.headers}
    )
