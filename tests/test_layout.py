from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MODULES = 15
SOURCES = ("benchmarks", "models", "referee", "spitref", "tests", "vision", "web")


def test_no_folder_but_the_commands_holds_more_python_modules_than_can_be_taken_in():
    modules = Counter(
        path.parent.relative_to(ROOT).as_posix()
        for source in SOURCES
        for path in (ROOT / source).rglob("*.py")
        if path.name != "__init__.py"
    )
    assert modules.pop("spitref/cli")
    assert {folder: n for folder, n in modules.items() if n > MOST_MODULES} == {}
