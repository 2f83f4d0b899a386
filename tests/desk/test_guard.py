"""Every request here goes to a server that the test itself started on loopback."""

import json
import re
import threading
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from browser import chromium, tab  # noqa: F401
from flask import Flask
from store.made import grade, hand_in
from werkzeug import Response
from werkzeug.serving import make_server

from autograder.desk.app import Seat, mount
from autograder.desk.server import serving
from autograder.desk.state import Desk
from autograder.errors import UserError

JSON = {"Content-Type": "application/json"}


def ask(address, path, body=None, headers=None):
    """A `path` that starts with a slash goes without the token."""
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc)) as connection:
        target = path if path.startswith("/") else parts.path + path
        connection.request("POST" if body else "GET", target, body, headers or {})
        response = connection.getresponse()
        if response.status == 302:
            return ask(address, response.headers["Location"])
        return response.status, response.read().decode()


def marking(address, **changes):
    _, page = ask(address, "question?check=why")
    fields = dict(re.findall(r'data-(check|at|seen)="(\w+)"', page))
    return json.dumps(fields | {"points": 7} | changes)


@pytest.fixture
def address(serve):
    return serve(hand_in("a", name="Secret Name"))


def test_nothing_is_served_without_the_token_or_under_another_host_name(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    token = urlsplit(address).path.strip("/")
    paths = ["/", "/files/index.html", f"/{token[:-1]}/", f"/{token}x/", "/%E4%B8%AD/"]
    refusals = [ask(address, path) for path in paths]
    refusals.append(ask(address, "", headers={"Host": "rebound.invalid"}))
    assert [status for status, _ in refusals] == [403] * len(paths) + [400]
    assert not any(token in text or "Secret" in text for _, text in refusals)


def test_only_reports_are_served_from_the_folder(address):
    assert ask(address, "files/students/a.html")[0] == 200
    for path in ("results.json", "students/../results.json", "students/..%2Fresults.json"):
        assert ask(address, f"files/{path}")[0] == 404


def test_a_mark_must_be_sound_and_come_from_the_page(address, tmp_path):
    refused = [
        (marking(address), JSON | {"Origin": "http://other.invalid"}, 403),
        (marking(address), JSON | {"Origin": "null"}, 403),
        (marking(address), {"Content-Type": "text/plain"}, 403),
        ("{", JSON, 400),
        (marking(address, check="gone"), JSON, 404),
        (marking(address, comment="x" * 5001), JSON, 422),
        *((marking(address, points=points), JSON, 422) for points in (-1, 10.5, float("nan"))),
    ]
    for body, headers, status in refused:
        assert ask(address, "mark", body, headers)[0] == status
    assert not (tmp_path / "marks.sqlite").exists()
    assert ask(address, "mark", marking(address), JSON)[0] == 200


def test_another_site_can_neither_read_nor_mark_even_with_the_token(address, tab, tmp_path):  # noqa: F811
    other = make_server("127.0.0.1", 0, Response("<p>Another site", mimetype="text/html"), True)
    threading.Thread(target=other.serve_forever, args=[0.05], daemon=True).start()
    try:
        tab.page.goto(f"http://127.0.0.1:{other.port}/")
        outcomes = tab.page.evaluate(
            """async ([address, body, headers]) => {
              const frame = Object.assign(document.createElement("iframe"), { src: address });
              await new Promise((done) => { frame.onload = done; document.body.append(frame); });
              const tries = await Promise.allSettled([
                fetch(address),
                fetch(address + "mark", { method: "POST", body, headers }),
                fetch(address + "mark", { method: "POST", body, mode: "no-cors" }),
              ]);
              return tries.map((outcome) => outcome.status);
            }""",
            [address, marking(address), JSON],
        )
        assert outcomes == ["rejected"] * 3
        assert "Secret" not in tab.page.frames[1].content()
        assert not (tmp_path / "marks.sqlite").exists()
    finally:
        other.shutdown()


def test_a_port_in_use_or_a_folder_without_results_is_named(address, tmp_path):
    port = urlsplit(address).port
    with pytest.raises(UserError, match=f"Port {port}"), serving(Desk(tmp_path), port):
        pass
    with pytest.raises(UserError, match="holds no results"):
        Desk(tmp_path / "students")


def test_a_site_mounts_the_pages_for_each_assignment_and_person(tmp_path):
    desks = {}
    for name in ("hw1", "hw2"):
        grade(tmp_path / name, hand_in("a"))
        desks[name] = Desk(tmp_path / name)
    app = Flask(__name__)
    mount(app, "/<who>/<name>", lambda who, name: Seat(desks[name], who, may_adjust=False))
    client = app.test_client()
    page = client.get("/Li/hw2/question?check=why", follow_redirects=True).text
    assert set(re.findall(r'(?:href|post|src)="(/\w+/\w+/)', page)) == {"/Li/hw2/"}
    fields = dict(re.findall(r'data-(check|at|seen)="(\w+)"', page))
    assert client.post("/Li/hw2/mark", json=fields | {"points": "7"}).status_code == 200
    assert "nothing to undo" in client.post("/Wu/hw2/undo").json["said"]
    assert client.post("/Li/hw2/adjust", json=fields | {"kind": "excuse"}).status_code == 403
    assert [made.author for made in desks["hw2"].marks.current().values()] == ["Li"]
    assert not desks["hw1"].marks.current()
