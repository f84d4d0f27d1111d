"""Sources on a web server."""

import errno
import io
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest
import rowsort
from api_support import BY_NAME, SCORES, numbered
from rowsort import _http


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        server, body = self.server, b""
        if not (status := server.meddle(self)):
            status, body = 200, server.table
            if extent := self.headers.get("Range"):
                first, last = map(int, extent.removeprefix("bytes=").split("-"))
                status, body = 206, body[first : last + 1]
        self.send_response_only(status, "a made-up secret")
        hides_size = self.command == "HEAD" and server.hides_size
        for header in {"Content-Length": 0 if hides_size else len(body), **server.headers}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_GET = do_HEAD = answer


@pytest.fixture
def server(monkeypatch):
    """Its meddle(request) may return a status to answer with."""
    monkeypatch.setattr(_http, "_WAITS", [0] * len(_http._WAITS))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/in.csv"
        server.table, server.headers, server.hides_size = SCORES, {}, False
        server.meddle = lambda request: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetched(url):
    output = io.BytesIO()
    rowsort.sort(url, output, "1")
    return output.getvalue()


@pytest.mark.parametrize("header", ["ETag", "Last-Modified", "Content-MD5", "Digest"])
def test_a_file_that_changes_while_it_is_read(server, header):
    def replace_it(request):
        if not request.headers.get("Range", "bytes=0-").startswith("bytes=0-"):
            server.table, server.headers[header] = numbered(reversed(range(3000))), "new"

    server.table, server.headers = numbered(range(3000)), {"ETag": "old", header: "old"}
    server.meddle = replace_it
    with pytest.raises(rowsort.FileError, match="in.csv: it changed during the sort"):
        fetched(server.url)


@pytest.mark.parametrize("is_late", [False, True], ids=["at once", "while reading"])
@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (401, errno.EACCES, "HTTP 401 Unauthorized. Check the credentials"),
        (403, errno.EACCES, "HTTP 403 Forbidden. Check the credentials"),
        (404, errno.ENOENT, "No such file or directory"),
        (410, errno.ENOENT, "HTTP 410 Gone"),
        (400, errno.EIO, "HTTP 400 Bad Request"),
        (503, errno.EIO, "HTTP 503 Service Unavailable"),
        (599, errno.EIO, "HTTP 599"),
    ],
)
def test_a_status_is_reported_as_what_it_is(server, status, code, cause, is_late):
    gets = []

    def refuse(request):
        gets.extend([request] * (request.command == "GET"))
        return status if request.command == "GET" or not is_late else None

    server.meddle = refuse
    with pytest.raises(rowsort.FileError) as caught:
        fetched(server.url)
    assert str(caught.value) == f"{server.url}: cannot read it: {cause}."
    assert (caught.value.errno, len(gets)) == (code, 5 if status >= 500 else 1)


@pytest.mark.parametrize("status", [429, 500, 502, 503])
def test_a_passing_fault_is_retried(server, status):
    # A look at the file is a HEAD, and then a GET if that fails. There is one after each read.
    answers = [status, status, None, status, status, None, status, status, None]
    server.meddle = lambda request: answers.pop(0)
    assert (fetched(server.url), answers) == (BY_NAME, [])


def test_a_server_that_is_down_is_no_missing_file():
    with socket.socket() as unused, pytest.raises(rowsort.FileError) as caught:
        unused.bind(("127.0.0.1", 0))
        fetched(f"http://127.0.0.1:{unused.getsockname()[1]}/in.csv")
    assert caught.value.errno == errno.ECONNREFUSED


def test_a_size_of_0_is_not_taken_on_trust(server):
    server.hides_size = True
    with pytest.raises(rowsort.FileError, match="its size is not known"):
        fetched(server.url)
    server.table = b""
    assert fetched(server.url) == b""


def test_an_fsspec_that_would_miss_a_change_is_refused(server, monkeypatch):
    monkeypatch.setattr(fsspec, "__version__", "2025.7.0")
    with pytest.raises(rowsort.UsageError, match="pip install --upgrade fsspec"):
        fetched(server.url)
