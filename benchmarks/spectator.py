"""Shows a dashboard in Chromium for `live.py`, and notes each call that the page announces.

It is a process of its own, since the browser's driver keeps a record of every request, which is
neither the referee's memory nor its time.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browser import open_page

_NOTE_CALLS = """() => {
  window.calls = [];
  const call = document.querySelector("#call");
  new MutationObserver(() => calls.push([Date.now() / 1000, call.textContent]))
    .observe(call, { childList: true, subtree: true, characterData: true });
}"""


@contextmanager
def spectator(url: str) -> Iterator[list[tuple[float, str]]]:
    """On leaving, the list is filled with each call's time, as `time.time` tells it, and words."""
    calls: list[tuple[float, str]] = []
    command = (sys.executable, __file__, url)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        if not (child.stdout and child.stdout.readline()):
            raise ChildProcessError("Chromium could not open the dashboard")
        yield calls
        noted, _ = child.communicate()
    if child.returncode:
        raise ChildProcessError("the dashboard failed in Chromium")
    calls += json.loads(noted)


def _watch(url: str) -> None:
    with open_page() as page:
        page.goto(url)
        page.evaluate(_NOTE_CALLS)
        print("watching", flush=True)
        sys.stdin.read()
        print(json.dumps(page.evaluate("calls")))


if __name__ == "__main__":
    _watch(sys.argv[1])
