"""Files at fsspec URLs. Paging and uploads in parts are left to fsspec's packages."""

from __future__ import annotations

import errno
import os
import re
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from . import _http, _native
from ._errors import Error, FileError, UsageError, undone_on_failure

Result = TypeVar("Result")

# These have no folders and no rename, but an upload appears whole or not at all.
_OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "abfs", "az", "memory"}
_MOST_READ_AHEAD = 8 << 20
CHANGED = "it changed during the sort. Sort it again once it is complete."

_SCHEME = re.compile(r"(?:[a-z]\w*::)*[a-z][\w+.-]+://", re.ASCII)
_LOCAL = re.compile(r"(?:file|local)://(?:localhost(?=/))?")
_WILDCARD = re.compile(r"[*?[]")
# A password may hold a slash or an @.
_LOGIN = re.compile(r"(?<=://)(?:[^/@]*:(?!\d+/)[^@]*)?[^/]*@")
_QUERY = re.compile(r"\?[^?/]*=.*", re.DOTALL)  # any other ? is a wildcard


def parse(given: object) -> Url | None:
    """None unless it is a URL that needs fsspec. One of this machine's files is a path."""
    if not isinstance(given, (str, bytes, os.PathLike)):
        return None
    text = os.fsdecode(given)
    is_remote = _SCHEME.match(text) and not _LOCAL.match(text)
    return Url(text, _without_secrets(text)) if is_remote else None


def as_path(given: bytes) -> bytes:
    """The path in a file:// URL, which as in fsspec is not percent-encoded. Any other is kept."""
    scheme = _LOCAL.match(os.fsdecode(given))
    return os.path.expanduser(given[scheme.end() :]) if scheme else given


def find_paths(given: bytes) -> list[bytes]:
    """As as_path(), for a source: a file:// URL may be a pattern, as any other may."""
    path = as_path(given)
    text = os.fsdecode(path)
    if path == given or os.path.lexists(path) or not _WILDCARD.search(text):
        return [path]
    matches = find_files(Url(f"file://{text}", os.fsdecode(given)))
    return [os.fsencode(file.url.open()[1]) for file in matches]


def printable(name: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name)


def _without_secrets(url: str) -> str:
    links = [_QUERY.sub("", _LOGIN.sub("", link)) for link in re.split(r"::(?=\w+://)", url)]
    return "::".join(link.partition("?")[0] if link.startswith("http") else link for link in links)


@dataclass(frozen=True, repr=False)
class Url:
    """A plain value, so that any machine can open it with credentials of its own."""

    given: str  # which says how to reach the file system
    name: str  # for messages
    path: str | None = None  # in that file system, if it is not the given one

    def __truediv__(self, child: str) -> Url:
        name, path = self.name.rstrip("/"), self.open()[1].rstrip("/")
        return replace(self, name=f"{name}/{child}", path=f"{path}/{child}")

    @property
    def is_object_store(self) -> bool:
        return self.given.partition("://")[0] in _OBJECT_STORES

    @property
    def is_http(self) -> bool:
        return re.search(r"(?:^|::)https?://", self.given) is not None

    def ask(self, request: Callable[[], Result]) -> Result:
        """Makes a request that is safe to repeat. Other packages retry for themselves."""
        return _http.ask(request) if self.is_http else request()

    def open(self) -> tuple[Any, str]:
        """The file system, and the path in it."""
        try:
            import fsspec
        except ImportError:
            raise self.refusal("a URL needs fsspec. Run: pip install fsspec") from None
        for protocol in self.given.partition("://")[0].split("::"):
            try:
                fsspec.get_filesystem_class(protocol)
            except (ImportError, ValueError) as error:
                raise self.refusal(str(error)) from None
        if self.is_http and tuple(map(int, fsspec.__version__.split(".")[:2])) < _http.LEAST_FSSPEC:
            raise self.refusal("HTTP needs a newer fsspec. Run: pip install --upgrade fsspec")
        with self.explained("open"):
            files, path = self.ask(lambda: fsspec.url_to_fs(self.given))
        return files, path if self.path is None else self.path

    def refusal(self, reason: str) -> UsageError:
        return UsageError(f"{printable(self.name)}: {reason}")

    def failure(self, code: int, reason: str) -> FileError:
        return FileError(code, f"{printable(self.name)}: {reason}")

    @contextmanager
    def explained(self, verb: str) -> Iterator[None]:
        """Each package has errors of its own. Their text is dropped: it may quote a secret."""
        try:
            yield
        except Error:
            raise
        except Exception as error:
            code, cause = _http.cause_of(error) or _cause_of(error)
            cause += ". Check the credentials" * (code == errno.EACCES)
            raise self.failure(code, f"cannot {verb} it: {cause}.") from None

    def look_up(self) -> Mapping[str, Any] | None:
        """What is there now, if anything. Call it within explained()."""
        files, path = self.open()
        files.invalidate_cache()
        try:
            return dict(self.ask(lambda: files.info(path)))
        except FileNotFoundError:
            return None

    def remove(self) -> None:
        """Removes the file, or the folder and all in it, if it is there."""
        files, path = self.open()

        def find() -> set[str]:
            files.invalidate_cache()
            return set(files.find(path))

        with self.explained("remove"):
            files.invalidate_cache()
            with suppress(FileNotFoundError):
                files.rm(path, recursive=True)
            # s3fs drops the refusals in a batch of deletions, but raises that of a single one.
            left = find()
            for file in left:
                files.rm_file(file)
            if left and left & find():
                raise self.failure(errno.EIO, "cannot remove it: the store keeps its files.")


def _cause_of(error: Exception) -> tuple[int, str]:
    from ssl import SSLError  # whose errno is none of the system's

    codes: dict[type, int] = {
        FileNotFoundError: errno.ENOENT,
        FileExistsError: errno.EEXIST,
        PermissionError: errno.EACCES,
    }
    code = codes.get(type(error)) or getattr(error, "errno", None)
    if not isinstance(code, int) or code not in errno.errorcode or isinstance(error, SSLError):
        return 0, type(error).__name__
    cause = os.strerror(code)
    if isinstance(response := getattr(error.__cause__, "response", None), dict):
        cause += f" ({response.get('Error', {}).get('Code')})"  # as in botocore
    return code, cause


@dataclass(frozen=True)
class RemoteFile:
    """A file as it was when the sort began."""

    url: Url
    size: int
    version: tuple[object, ...]

    def reader(self) -> RangeReader:
        return RangeReader(self)


def _remote_file(url: Url, info: Mapping[str, Any]) -> RemoteFile:
    if info["size"] is None:
        raise url.failure(0, "its size is not known, so it cannot be read by ranges. Download it.")
    own = info.get("ETag") or info.get("etag") or info.get("mtime")
    version = own, *map(info.get, ("Last-Modified", "Content-MD5", "Digest"))
    return RemoteFile(url, info["size"], version)


def _list_folder(folder: Url) -> dict[bytes, Mapping[str, Any]]:
    """What it holds at any depth, but for folders, by relative path. Call it within explained()."""
    files, root = folder.open()
    start = len(root.rstrip("/") + "/") if root else 0
    if folder.is_object_store:  # where a key that ends with a slash marks a folder
        keys = files.find(root, detail=True).items()
        return {os.fsencode(key[start:]): info for key, info in keys if not key.endswith("/")}
    found = {}
    ahead = [folder]
    while ahead:  # find() would pass over a subfolder that it cannot read
        subfolder = ahead.pop()
        with subfolder.explained("read"):
            listing = files.ls(subfolder.open()[1], detail=True)
        for info in listing:
            path = info["name"].rstrip("/")[start:]
            if info["type"] != "directory" or _is_link(info):
                found[os.fsencode(path)] = info
            elif _native.files_among([os.fsencode(path)]):
                ahead.append(folder / path)
    return found


def _is_link(info: Mapping[str, Any]) -> bool:
    return info["type"] == "link" or bool(info.get("islink"))


def _files_in(folder: Url, output: Url | None) -> list[RemoteFile]:
    listing = _list_folder(folder)
    written = output.open() if output else None
    found = []
    for path in _native.files_among(list(listing)):
        url, info = folder / os.fsdecode(path), listing[path]
        if _is_link(info):  # fsspec cannot tell whether two paths are one file
            raise url.failure(0, "a link is not followed at a URL. Name the files with a pattern.")
        if written and url.open() == written:
            raise url.refusal(
                f"it is the output, but as a file of the folder {printable(folder.name)} it would "
                "be read too. Move it out of the folder, or start its name with _."
            )
        if info["type"] == "file":
            found.append(_remote_file(url, info))
    if not found:
        reason = "the folder has no file to read. Name any that start with . or _ one by one."
        raise folder.failure(errno.ENOENT, reason)
    return found


def find_files(url: Url, output: Url | None = None) -> list[RemoteFile]:
    """The file of that name, or the folder's files, of which none may be `output`. Or else those
    that match it as a pattern, in name order.
    """
    files, pattern = url.open()
    with url.explained("read"):
        if (info := url.look_up()) is not None:
            if info["type"] == "directory":
                return _files_in(url, output)
            # Some servers answer every HEAD with a length of 0.
            if url.is_http and info["size"] == 0 and url.ask(lambda: files.cat_file(pattern)):
                info = {**info, "size": None}
            return [_remote_file(url, info)]
        if not _WILDCARD.search(url.name):
            raise FileNotFoundError
        matches = sorted(url.ask(lambda: files.glob(pattern, detail=True)).items())
    found = [
        _remote_file(Url(url.given, _without_secrets(files.unstrip_protocol(path)), path), info)
        for path, info in matches
        if info["type"] != "directory"
    ]
    if not found:
        raise url.failure(errno.ENOENT, "no file matches it.")
    return found


class RangeReader:
    """Reads further and further ahead, while each read goes on from the last."""

    def __init__(self, file: RemoteFile) -> None:
        self._file = file
        self._held = 0, b""  # an offset and the bytes there; one value, since threads share it
        self._position = 0

    def read_range(self, extent: tuple[int, int]) -> bytes:
        """Takes an offset and a size, which must lie within the file."""
        offset, size = extent
        begin, block = self._held
        goes_on = begin <= offset <= begin + len(block)
        found = block[offset - begin : offset - begin + size] if goes_on else b""
        if (lacking := size - len(found)) == 0:
            return found
        begin = offset + len(found)
        ahead = min(4 * len(block), _MOST_READ_AHEAD) if goes_on else 0
        block = self._fetch(begin, min(begin + max(lacking, ahead), self._file.size))
        self._held = begin, block
        return found + block[:lacking]

    def read(self, size: int) -> bytes:
        data = self.read_range((self._position, min(size, self._file.size - self._position)))
        self._position += len(data)
        if self._position == self._file.size:
            self._held = 0, b""
        return data

    def _fetch(self, begin: int, end: int) -> bytes:
        url = self._file.url
        files, path = url.open()
        with url.explained("read"):
            try:
                block: bytes = url.ask(lambda: files.cat_file(path, start=begin, end=end))
            finally:  # a change also explains a failure
                if (info := url.look_up()) is None or _remote_file(url, info) != self._file:
                    raise url.failure(0, CHANGED) from None
        if len(block) != end - begin:
            raise url.failure(0, "its server does not read by ranges. Download it.")
        return block


def check_output(url: Url) -> Mapping[str, Any] | None:
    """Refuses a place that plainly cannot be written. Returns what is there, if anything."""
    if _WILDCARD.search(url.name):  # fsspec would move and remove all that it matches
        raise url.refusal("an output's URL cannot hold *, ? or [.")
    path = url.open()[1]
    if url.is_object_store:
        holder, what = path.partition("/")[0], "bucket"
    else:
        holder, what = path.rstrip("/").rpartition("/")[0], "folder to hold it"
    # The right to write need not come with the right to look.
    with url.explained("write"), suppress(PermissionError):
        if holder and replace(url, path=holder).look_up() is None:
            raise url.failure(errno.ENOENT, f"cannot write it: there is no {what}.")
    with url.explained("write"), suppress(PermissionError):
        return url.look_up()
    return None


@contextmanager
def uploading(url: Url, temp_dir: Any) -> Iterator[str]:
    """Yields a local path with the same last name, and then uploads that file, all or nothing.

    With its size known, the package can cut it into no more parts than the store allows.
    """
    folder = os.fsdecode(temp_dir) if temp_dir else tempfile.gettempdir()
    try:
        staging = tempfile.TemporaryDirectory(prefix="rowsort-", dir=folder)
    except OSError as error:
        reason = f"cannot write temporary files there: {error.strerror}."
        raise FileError(error.errno, f"{printable(folder)}: {reason}") from None
    with staging:
        local = os.path.join(staging.name, "output-" + url.name.rpartition("/")[2][-100:])
        yield local
        files, path = url.open()
        if url.is_object_store:
            with url.explained("write"):
                files.put_file(local, path)
            return
        ending = f".{uuid.uuid4().hex}.tmp"
        unfinished = replace(url, name=url.name + ending, path=path + ending)
        with undone_on_failure(unfinished.remove), url.explained("write"):
            files.put_file(local, unfinished.path)
            files.mv(unfinished.path, path)
