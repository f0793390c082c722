import re
import signal
import subprocess
import sys

import httpx
import pytest
from fastapi.testclient import TestClient

from mpeg7engine.web import gate
from mpeg7engine.web.app import application
from mpeg7engine.web.gate import Keys

MARK = "/api/keywords/Disc/feedback"


@pytest.fixture
def keys(filled):
    return Keys(filled, "archivist")


@pytest.fixture
def stranger(filled, keys):
    return TestClient(application(filled, keys))


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_route_needs_a_token(client, stranger):
    described = client.get("/api").json()["paths"]
    routes = [(method, path) for path, methods in described.items() for method in methods]
    assert len(routes) > 30
    for method, path in [*routes, ("get", "/"), ("get", "/api"), ("get", "/static/main.js"), ("get", "/x")]:
        for headers in ({}, bearer("0" * 48), {"Authorization": "Bearer"}):
            refused = stranger.request(method, path, headers=headers)
            assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer"), path


def test_the_link_leaves_a_cookie_that_scripts_cannot_read(stranger, keys):
    page = stranger.get("/", params={"token": keys.owners})
    assert "HttpOnly" in page.headers["Set-Cookie"] and "SameSite=lax" in page.headers["Set-Cookie"]
    assert stranger.get("/api/status").json()["user"] == "archivist"
    assert stranger.get("/api/status", headers=bearer("wrong")).status_code == 401
    stranger.post("/api/sign-out")
    assert stranger.get("/api/status").status_code == 401


def test_the_link_for_the_browsers_command_line_works_once(stranger, keys):
    token = keys.for_once()
    assert stranger.get("/", params={"token": token}).status_code == 200
    assert stranger.get("/api/status").status_code == 200
    assert stranger.get("/", params={"token": token}).status_code == 401


def test_a_browser_without_a_token_is_told_where_to_get_one(stranger):
    page = stranger.get("/", headers={"Accept": "text/html"})
    assert page.status_code == 401 and "mpeg7 token add" in page.text and "hidden>" in page.text
    assert "hidden>" not in stranger.get("/?token=old", headers={"Accept": "text/html"}).text


def test_judgements_are_credited_to_the_tokens_user_until_it_is_revoked(filled, stranger):
    token, thing = filled.issue_token("Editor"), filled.objects()[0].id
    assert (
        stranger.post(MARK, json={"relevant": [thing], "user": "x"}, headers=bearer(token)).status_code == 400
    )
    assert stranger.post(MARK, json={"relevant": [thing]}, headers=bearer(token)).status_code == 200
    stranger.get("/", params={"token": f" {token}\n"})  # as pasted
    assert stranger.get("/api/status").json()["user"] == "editor"
    filled.revoke_token("editor")
    assert stranger.get("/api/status").status_code == 401
    assert [(each.user, each.object) for each in filled.judgements()] == [("editor", thing)]


def test_the_command_keeps_only_a_hash(mpeg7, library):
    first = mpeg7("token", "add", "editor").out.strip()
    assert library.token_user(first) == "editor"
    assert not any(first.encode() in file.read_bytes() for file in library.path.rglob("*") if file.is_file())
    assert mpeg7("token", "add", "EDITOR").status == 2
    second = mpeg7("token", "add", "editor", "--replace").out.strip()
    assert (library.token_user(first), library.token_user(second)) == (None, "editor")
    assert "editor" in mpeg7("token", "list").out
    assert [mpeg7("token", "revoke", "editor").status for _ in range(2)] == [0, 1]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://["}, 403),
        ({"Origin": "http://testserver"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_other_sites_cannot_use_the_cookie(filled, stranger, keys, headers, status):
    assert stranger.get("/", params={"token": keys.owners}, headers=headers).status_code == 200
    assert (
        stranger.post(MARK, json={"relevant": [filled.objects()[0].id]}, headers=headers).status_code
        == status
    )
    assert stranger.get("/api/query?q=any", headers=headers).status_code == status
    assert len(filled.judgements()) == (status == 200)


def test_bodies_have_limits(client, monkeypatch):
    monkeypatch.setattr(gate, "MAX_PICTURE", 1 << 20)
    monkeypatch.setattr(gate, "MAX_BODY", 1 << 20)
    large, kind = bytes((1 << 20) + 1), {"Content-Type": "application/json"}
    for path in ("/api/query", MARK):
        for body in (large, iter([large])):  # with a length, and in chunks
            refused = client.post(path, content=body, headers=kind)
            assert refused.status_code == 413 and "limit of 1 MB" in refused.json()["error"]


def test_serve_prints_a_link_on_loopback_and_stops_quietly(filled, mpeg7):
    command = [sys.executable, "-m", "mpeg7engine", "serve", "--port", "0", "--no-browser"]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*command, "--library", filled.path], stdout=pipe, stderr=pipe, text=True
    ) as server:
        try:
            link = server.stdout.readline()
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=\w+\n", link)[1]
            assert httpx.get(link.strip(), timeout=60, trust_env=False).status_code == 200
            second = mpeg7("serve", "--port", port, "--no-browser")
            assert (second.status, second.out) == (1, "") and "is taken" in second.err
        finally:
            server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.communicate(timeout=30)[1]
