import ast
import subprocess
import sys

from .helpers import ROOT

# Each may import only from those after it.
LAYERS = [
    "__main__", "cli", "web", "__init__", "study", "tools", "teaching", "bench", "figures",
    "fitting", "analysis", "convert", "data", "simulation", "result", "models", "protocol",
    "cluster", "tables", "work", "errors", "paths", "version",
]  # fmt: skip


def imports():
    """The importing layer, and the parts of the imported module's name."""
    for path in (ROOT / "lcdash").rglob("*.py"):
        module = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module[1], alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = module[: -node.level] if node.level else ()
                yield module[1], [*start, *(node.module or "__init__").split(".")]


def test_imports_run_one_way():
    edges = {(layer, name[1]) for layer, name in imports() if name[0] == "lcdash"}
    assert len(edges) > 40
    assert [(a, b) for a, b in edges if LAYERS.index(a) > LAYERS.index(b)] == []


def test_only_the_web_package_knows_dash_and_flask():
    assert {layer for layer, name in imports() if name[0] in ("dash", "flask")} == {"web"}


def test_the_command_line_starts_without_the_heavy_libraries():
    code = (
        "import sys, lcdash.cli; print({'numba', 'pandas', 'scipy', 'dash', 'plotly'} "
        "& set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
