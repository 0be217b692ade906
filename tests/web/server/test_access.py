import re

import pytest

from spitref.app.app import App
from spitref.library.library import Library
from spitref.web.app import create_app
from support.network.devices import device

SCRIPT = "/static/js/dom.js"


@pytest.fixture
def flask_app(tmp_path):
    with Library(tmp_path) as library, App(library) as app:
        yield create_app(app)


def every_route(flask_app):
    for rule in flask_app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        path = re.sub(r"<[^>]+>", "1", path)
        for method in rule.methods - {"OPTIONS"}:
            yield method, path


@pytest.mark.parametrize("host", ["localhost", "localhost:7748", "127.0.0.1:7748", "[::1]:7748"])
def test_this_computer_needs_no_key(flask_app, host):
    assert (
        flask_app.test_client().get(SCRIPT, headers={"Host": host}, buffered=True).status_code
        == 200
    )


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.example"])
def test_a_foreign_host_is_refused(flask_app, host):
    assert flask_app.test_client().get(SCRIPT, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:8000"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_other_site_can_write(flask_app, headers):
    writes = [(m, path) for m, path in every_route(flask_app) if m not in ("GET", "HEAD")]
    assert writes
    for method, path in writes:
        assert flask_app.test_client().open(path, method=method, headers=headers).status_code == 403


def test_another_site_may_link_to_a_page_but_not_embed_a_picture(flask_app):
    def status(path, destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return flask_app.test_client().get(path, headers=headers, buffered=True).status_code

    assert status("/static/icon.svg", "document") == 200
    assert status("/static/icon.svg", "image") == 403
    assert status("/api/picture.jpg", "document") == 403


@pytest.mark.parametrize("key", [None, "", "wrong", "♥"])
@pytest.mark.parametrize("is_open", [True, False])
def test_a_wrong_key_opens_nothing_and_gets_no_cookie(flask_app, is_open, key):
    if is_open:
        flask_app.extensions["access"].guests.open()
    client = device(flask_app)
    client.set_cookie("spitref-80", f"{key}.{key}")
    response = client.get(SCRIPT, query_string={"key": key})
    assert (response.status_code, response.headers.get("Set-Cookie")) == (403, None)


def test_the_key_is_needed_only_once(flask_app):
    client, key = device(flask_app), flask_app.extensions["access"].guests.open()
    first = client.get(SCRIPT, query_string={"key": key}, buffered=True)
    assert "HttpOnly" in first.headers["Set-Cookie"]
    assert client.get(SCRIPT, buffered=True).status_code == 200


def test_a_program_at_this_computer_is_the_host_with_or_without_the_key(flask_app):
    for query in ({}, {"key": flask_app.extensions["access"].guests.open()}):
        assert flask_app.test_client().get("/api/me", query_string=query).json["role"] == "host"


def test_another_device_is_no_host_if_another_server_lets_it_in(flask_app):
    response = flask_app.test_client().get(SCRIPT, environ_base={"REMOTE_ADDR": "192.0.2.7"})
    assert response.status_code == 403


def test_a_person_without_the_key_is_told_how_to_get_it(flask_app):
    chromium = "text/html,image/avif,*/*;q=0.8,application/signed-exchange;v=b3"
    page = device(flask_app).get("/", headers={"Accept": chromium})
    assert page.mimetype == "text/html"
    assert "Scan the QR code" in page.text


def test_even_an_error_page_can_load_nothing_from_elsewhere(flask_app):
    page = flask_app.test_client().get("/nowhere", headers={"Accept": "text/html"})
    policy = page.headers["Content-Security-Policy"]
    sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
    assert page.status_code == 404
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "blob:"}
