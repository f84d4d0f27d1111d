"""A real S3 server on loopback, with made-up keys, behind a proxy that can watch and misbehave."""

import http.client
import itertools
import os
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

MINIO = Path(__file__).resolve().parents[1] / "build/minio/bin/minio"
KEY, SECRET = "made-up-key", "made-up-secret"
_numbers = itertools.count()


def isolate_from_clouds(patch):
    """Hides the user's own credentials, endpoints and proxies."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "FSSPEC_")) or name.lower().endswith("_proxy"):
            patch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        patch.setenv(name, os.devnull)
    patch.setenv("FSSPEC_CONFIG_DIR", os.devnull)
    patch.setenv("AWS_EC2_METADATA_DISABLED", "true")


def _ask(port, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response, response.read()
    finally:
        connection.close()


class _Proxy(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers)
        if status := self.server.meddle(request):
            status, data = status if isinstance(status, tuple) else (status, b"")
            headers = [("Content-Length", str(len(data)))]
        else:
            response, data = _ask(self.server.port, self.command, self.path, body, self.headers)
            status = response.status
            headers = [pair for pair in response.getheaders() if pair[0] != "Transfer-Encoding"]
            if response.chunked:
                headers.append(("Content-Length", str(len(data))))
        request.sent = len(data)
        self.server.requests.append(request)
        self.send_response_only(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """The proxy. Its meddle(request) may return a status to answer with, or that and a body."""
    if not MINIO.exists():
        pytest.skip("there is no MinIO server: `make test` installs one, with micromamba")
    home = tmp_path_factory.mktemp("minio")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "HOME": str(home)}
    variables |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    command = [MINIO, "server", "--quiet", "--address", f"127.0.0.1:{port}", home / "data"]
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), _Proxy, bind_and_activate=False)
    proxy.port, proxy.request_queue_size = port, 128
    with proxy, subprocess.Popen(command, env=variables) as server:
        try:
            while not _is_ready(port):
                assert server.poll() is None
                time.sleep(0.05)
            proxy.server_bind()
            proxy.server_activate()
            threading.Thread(target=proxy.serve_forever, daemon=True).start()
            yield proxy
            proxy.shutdown()
        finally:
            server.kill()


def _is_ready(port):
    with suppress(OSError):
        return _ask(port, "GET", "/minio/health/cluster")[0].status == 200
    return False


@pytest.fixture
def bucket(store, monkeypatch):
    """A new bucket, which `s3://` reaches for the length of the test."""
    import fsspec
    import s3fs

    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{store.server_port}",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
    }
    isolate_from_clouds(monkeypatch)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for protocol in list(fsspec.config.conf):
        monkeypatch.delitem(fsspec.config.conf, protocol)
    s3fs.S3FileSystem.clear_instance_cache()
    store.meddle, store.requests = lambda request: None, []
    # Straight to the server, so that the proxy sees only rowsort's requests.
    direct = f"http://127.0.0.1:{store.port}"
    files = s3fs.S3FileSystem(endpoint_url=direct, key=KEY, secret=SECRET, use_listings_cache=False)
    name = f"bucket-{next(_numbers)}"
    files.mkdir(name)
    return SimpleNamespace(
        url=f"s3://{name}",
        name=name,
        variables=variables,
        files=files,
        put=lambda key, data: files.pipe_file(f"{name}/{key}", data),
        get=lambda key: files.cat_file(f"{name}/{key}"),
        list=lambda: [path.partition("/")[2] for path in files.find(name)],
    )


def mount(folder):
    """A URL for a local folder, in a file system that has folders and renames, as HDFS does."""
    import fsspec
    from fsspec.implementations.local import LocalFileSystem

    class Mounted(LocalFileSystem):
        protocol = "mounted"

        def unstrip_protocol(self, name):
            return f"mounted://{name}"

    fsspec.register_implementation("mounted", Mounted, clobber=True)
    return f"mounted://{folder}"
