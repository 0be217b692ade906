"""ONNX Runtime keeps quiet only if spitref is imported before it."""

import ast
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
_LOAD_IT = {"onnxruntime", "onnxslim", "ultralytics"}


def test_running_a_network_writes_nothing(tmp_path):
    places = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TMPDIR")
    # It also keeps quiet if it thinks that it runs in CI, which would prove nothing.
    needed = ("PATH", "PYTHONPATH", "SYSTEMROOT")
    environment = {name: os.environ[name] for name in needed if name in os.environ}
    program = "from spitref.vision.cards.reader import CardReader; CardReader()"
    environment |= dict.fromkeys(places, str(tmp_path))
    subprocess.run([sys.executable, "-c", program], env=environment, cwd=ROOT, check=True)
    assert list(tmp_path.iterdir()) == []


def imports(path):
    nodes = (
        n
        for n in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(n, ast.Import | ast.ImportFrom)
    )
    for node in sorted(nodes, key=lambda node: node.lineno):
        names = (
            [node.module or ""]
            if isinstance(node, ast.ImportFrom)
            else [a.name for a in node.names]
        )
        yield from (name.partition(".")[0] for name in names)


def test_no_script_imports_it_before_spitref():
    scripts = [*ROOT.glob("benchmarks/**/*.py"), *ROOT.glob("*.py"), ROOT / "tests" / "conftest.py"]
    assert len(scripts) > 5
    first = {
        s.name: next((n for n in imports(s) if n in {"spitref", *_LOAD_IT}), "") for s in scripts
    }
    assert [script for script, name in first.items() if name in _LOAD_IT] == []
