"""The editor's page without a browser: the requests of static/js, to an app with a large config open."""

import json
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from html import unescape
from pathlib import Path

from .app import App, started
from .common import CONFIG, INPUT, BenchError, Options
from .measure import scratch
from .workloads import TRADES, prepare

TEMPLATES = 50
BROWSER_CONNECTIONS = 5  # a browser's six, less the one for events
RUN_ENDED = "dry run, nothing written"


class Page:
    def __init__(self, app: App, folder: Path) -> None:
        self.app = app
        self.folder = folder
        self.pool = ThreadPoolExecutor(BROWSER_CONNECTIONS)
        app.request("GET", f"{app.link.path}?{app.link.query}", Accept="text/html")
        listener = app.connect()
        listener.request("GET", "/events", headers=app.headers)
        self.events = listener.getresponse()

    def get(self, path: str) -> str:
        return self.app.request("GET", path)

    def post(self, path: str, values: object) -> str:
        return self.app.request("POST", path, json.dumps(values))

    def together(self, requests: Mapping[str, object]) -> dict[str, str]:
        """Send each path its values, or GET it if it has none, all at once."""
        pending = {
            path: self.pool.submit(self.get, path) if values is None else self.pool.submit(self.post, path, values)
            for path, values in requests.items()
        }
        return {path: answer.result() for path, answer in pending.items()}

    @contextmanager
    def abandoning(self, path: str, values: object) -> Iterator[None]:
        """A request that is under way inside the block, and is then given up."""
        with closing(self.app.connect()) as connection:
            connection.request("POST", path, json.dumps(values), self.app.headers)
            yield

    def wait_for(self, event: str) -> None:
        try:
            for line in self.events:
                if line.startswith(b"data:") and json.loads(line[5:])[0] in (event, "missed"):
                    return
        except TimeoutError:
            pass
        raise BenchError(f"the event {event!r} did not come")

    def dry_run(self, number: int) -> str:
        """Press dry-run for the `number`th time, and give the overview once it shows that run's end."""
        self.post("/command/start_run", {"full": False})
        while True:
            self.wait_for("run")
            overview = self.get("/runner/overview?key=")
            if f'data-run="{number}"' in overview and RUN_ENDED in overview:
                return overview
            if "could not be made" in overview:
                raise BenchError(f"the dry run failed: {words(overview)[:400]}")


def words(html: str) -> str:
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def require(answer: str, *texts: str) -> None:
    """So that an empty or stale answer cannot pass for a quick one."""
    for text in texts:
        if text not in answer:
            raise BenchError(f"an answer lacks {text!r}: {words(answer)[:400]}")


def write_config(folder: Path) -> None:
    """The `trades` config, with copies of its template before it."""
    text = (TRADES.folder / CONFIG).read_text()
    start, end = text.index("    trades: {"), text.rindex("  },")
    copies = ""
    for name in (f"broker{number}" for number in range(1, TEMPLATES)):
        (folder / name).mkdir()
        copies += text[start:end].replace("trades", name).replace('"data"', f'"{name}"')
    (folder / CONFIG).write_text(text[:start] + copies + text[start:])


@contextmanager
def opened(options: Options) -> Iterator[Page]:
    source = prepare(TRADES, options.rows, options.seed) / INPUT
    with scratch() as home, scratch() as folder:
        write_config(folder)
        (folder / INPUT).parent.mkdir()
        (folder / INPUT).hardlink_to(source)
        with started(options, home, str(folder / CONFIG)) as (app, _):
            page = Page(app, folder)
            page.post("/command/set_template", {"template": TRADES.template})
            yield page
