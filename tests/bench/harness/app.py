"""A running bxp-gui, and a browser's connections to it."""

import select
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from .common import BenchError, Options

TIMEOUT_SECONDS = 300


class App:
    def __init__(self, pid: int, link: str) -> None:
        self.pid = pid
        self.link = urlsplit(link)
        self.connections: dict[int, HTTPConnection] = {}  # one for each thread
        self.headers = {"Origin": f"http://{self.link.netloc}", "Content-Type": "application/json"}

    def connect(self) -> HTTPConnection:
        return HTTPConnection(self.link.netloc, timeout=TIMEOUT_SECONDS)

    def request(self, method: str, path: str, body: str | None = None, **headers: str) -> str:
        connection = self.connections.setdefault(threading.get_ident(), self.connect())
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()  # the app has closed it for being idle, and it reopens on use
        try:
            connection.request(method, path, body and body.encode(), self.headers | headers)
            response = connection.getresponse()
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
        except BenchError as error:
            with suppress(subprocess.TimeoutExpired):
                raise BenchError(f"bxp-gui ended with status {process.wait(1)}: {error}") from error
            raise
        finally:
            process.kill()
