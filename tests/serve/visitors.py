"""A real `autograder serve` on loopback, and people who use it over HTTP."""

import csv
import http.client
import io
import json
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: http.client.HTTPMessage

    @property
    def text(self):
        return self.body.decode(errors="replace")

    def find(self, pattern):
        return re.search(pattern, self.text, re.DOTALL)[1]


class Visitor:
    """Keeps a cookie and a form token as a browser would. A file is `(name, bytes)`."""

    def __init__(self, base, link=None):
        self.base, self.cookie, self.token = base, "", ""
        self.get("/link")
        if link:
            assert self.enter(link).status == 302

    def enter(self, link):
        reply = self.post("/link", key=link)
        self.get("/link")
        return reply

    def get(self, path, **headers):
        return self.send("GET", path, None, headers)

    def post(self, path, **fields):
        values = MultiDict({"csrf_token": self.token})
        for name, given in fields.items():
            for value in given if isinstance(given, list) else [given]:
                is_file = isinstance(value, tuple)
                values.add(name, FileStorage(io.BytesIO(value[1]), value[0]) if is_file else value)
        boundary, body = encode_multipart(values)
        kind = f'multipart/form-data; boundary="{boundary}"'
        return self.send("POST", path, body, {"Content-Type": kind})

    def post_json(self, path, **fields):
        headers = {"Content-Type": "application/json", "X-CSRFToken": self.token}
        return self.send("POST", path, json.dumps(fields), headers)

    def send(self, method, path, body, headers):
        server = urlsplit(self.base).netloc
        with closing(http.client.HTTPConnection(server, timeout=60)) as connection:
            own = {"Cookie": self.cookie, "X-Time-Zone": "Asia/Shanghai"}
            connection.request(method, path, body, own | headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.read(), response.headers)
        self.cookie = reply.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        if token := re.search(r'name="csrf_token" value="(.*?)"', reply.text):
            self.token = token[1]
        return reply

    def settled(self, path, timeout_s=240):
        """The page once nothing on it is under way. It asks as often as the page's script does."""
        deadline, wait_s = time.monotonic() + timeout_s, 0.15
        while busy := re.search(r'data-busy="(\d+)"', (reply := self.get(path)).text):
            assert time.monotonic() < deadline, path
            time.sleep(max(wait_s, int(busy[1]) / 1000))
            wait_s = min(wait_s * 1.2, 2)
        assert reply.status == 200, reply.text
        return reply

    def enrol(self, students):
        """As a teacher. Gives each student's link."""
        roster = "\n".join(["Student ID,Name", *(f"{i},{name}" for i, name in students.items())])
        assert self.post("/people/roster", roster=("class.csv", roster.encode())).status == 302
        rows = csv.reader(io.StringIO(self.post("/people/links.csv").body.decode("utf-8-sig")))
        return {student: link for student, _, link in list(rows)[1:]}

    def add_assistant(self, name):
        return self.post("/people/staff", name=name).find(r'class="link">(.*?)<')

    def publish(self, name, **fields):
        assert self.post(f"/course/{name}/publish", **fields).status == 302
        assert "Published." in (page := self.settled(f"/course/{name}/").text), page

    def grade(self, name):
        assert self.post(f"/course/{name}/grade").status == 302
        assert ">Graded<" in (page := self.settled(f"/course/{name}/grades").text), page


class Server(NamedTuple):
    process: subprocess.Popen
    base: str
    link: str | None


@contextmanager
def server(course, *options, **popen):
    command = [sys.executable, "-m", "autograder", "serve", course, "--lang", "en", "--port", "0"]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, encoding="utf-8", **popen
    ) as process:
        try:
            base = re.search(r" at (\S+)\. ", process.stdout.readline())[1]
            link = re.search(r"\S+#\S+", process.stdout.readline())
            yield Server(process, base, link and link[0])
        finally:
            process.terminate()
