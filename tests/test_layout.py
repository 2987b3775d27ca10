"""The shape of the code."""

import ast
import subprocess
import sys

from signmine import PIPELINE, SNAKEFILE

SOURCE = PIPELINE / "src" / "signmine"
# Each may import from those on earlier lines.
LAYERS = [
    "__init__ errors filenames signals storing wording",
    "arrays paths progress reading series",
    "config text vision",
    "tables",
    "mining",
    "lexicon",
    "report",
    "pipeline",
    "api demo workbench",
    "commands",
    "cli",
    "__main__",
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts.split()}


def imports():
    """Each file's part of the package, with each module that it imports anywhere, split at its dots."""
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                base = [node.module] if isinstance(node, ast.ImportFrom) else []
                yield from ((part, ".".join([*base, alias.name]).split(".")) for alias in node.names)


def test_imports_run_one_way():
    used = {(part, name[1] if name[1] in LEVEL else "__init__") for part, name in imports() if name[0] == "signmine"}
    assert ("mining", "tables") in used
    assert [(part, other) for part, other in used if part != other and LEVEL[other] >= LEVEL[part]] == []


def test_only_the_rules_and_the_logger_import_snakemake():
    assert [part for part, name in imports() if name[0].startswith("snakemake")] == []


def test_help_imports_nothing_slow():
    code = "import sys, signmine.cli as cli; cli._parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "yaml", "tqdm", "snakemake"} & set(loaded)


def test_snakemakes_lint_is_clean_without_any_broadcasts(tmp_path):
    command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, "--lint"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "results").exists()
