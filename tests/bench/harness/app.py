"""A running bxp-gui, and a browser's connection to it."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from .common import BenchError, Options

TIMEOUT_SECONDS = 300


class App:
    def __init__(self, pid: int, link: str) -> None:
        self.pid = pid
        self.link = urlsplit(link)
        self.connection = HTTPConnection(self.link.netloc, timeout=TIMEOUT_SECONDS)
        self.headers = {"Origin": f"http://{self.link.netloc}"}

    def request(self, method: str, path: str, body: str | None = None, **headers: str) -> str:
        try:
            self.connection.request(method, path, body and body.encode(), self.headers | headers)
            response = self.connection.getresponse()
            text = response.read().decode()
        except (OSError, HTTPException) as error:
            raise BenchError(f"{method} {path}: {error!r}") from error
        if response.status >= 400:
            raise BenchError(f"{method} {path}: status {response.status}: {text[:400]}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return text


@contextmanager
def started(options: Options, home: Path, *arguments: str) -> Iterator[tuple[App, float]]:
    """The app, once it has answered /health, and the seconds until then."""
    command = [options.binary("bxp-gui"), "--no-open", "--port", "0", *arguments]
    start = time.perf_counter()
    try:
        process = subprocess.Popen(command, env={"HOME": str(home)}, stdout=subprocess.PIPE, text=True)
    except OSError as error:
        raise BenchError(f"cannot start: {error}") from error
    with process:
        try:
            link = process.stdout.readline().strip() if process.stdout else ""
            if not link.startswith("http://"):
                raise BenchError(f"bxp-gui printed {link!r} in place of its link")
            app = App(process.pid, link)
            app.request("GET", "/health")
            yield app, time.perf_counter() - start
        finally:
            process.kill()
