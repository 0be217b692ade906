import re
from pathlib import Path
from unittest.mock import sentinel

from spitref.web.app import create_app

MANUAL = Path(__file__).parents[2] / "docs" / "routes.md"


def test_the_manual_lists_every_route_and_no_other():
    written = {
        (method, re.sub(r"[A-Z]+", "*", path))
        for method, path in re.findall(r"`([A-Z]+) (/[^`]*)`", MANUAL.read_text("utf-8"))
    }
    served = {
        (method, re.sub(r"<[^>]+>", "*", rule.rule))
        for rule in create_app(sentinel.app).url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert written == served
