"""Let only the reviewer's own browser, and only the report's own pages, use the server."""

import secrets
from typing import Any

from flask import Flask, Response, abort, redirect, request

HOST = "127.0.0.1"
COOKIE = "signmine-review"
POLICY = "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",  # else another site could embed a clip or run a script
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def admit_with(app: Flask, key: str) -> None:
    """The first request gives `key` in its address. That keeps out other users of the machine, as well as sites."""
    # A site whose name is made to point here would otherwise count as the same origin.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=1 << 20)

    def is_key(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), key.encode())

    @app.before_request
    def admit() -> Any:
        if request.routing_exception:
            raise request.routing_exception
        if request.method == "GET" and is_key(request.args.get("key", "")):
            response = redirect("/")
            response.set_cookie(COOKIE, key, httponly=True, samesite="Lax")
            return response
        if not is_key(request.cookies.get(COOKIE, "")):
            abort(403, "Open the address that `signmine review` printed.")
        if request.method not in ("GET", "HEAD") and request.origin != request.host_url.rstrip("/"):
            abort(403, "Only the report's own pages may save decisions.")
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response
