"""Run every check, and end with the line "N passed, N failed". A notebook counts as one."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from execnb.nbio import nb2str, read_nb
from nbdev.clean import clean_nb
from outputs import LIBRARY, NOTEBOOKS, ROOT, run_notebooks

Result = tuple[str, bool]


def run(tool: str, *arguments: str, cwd: Path = ROOT) -> tuple[bool, str]:
    """Run a tool of this environment, and show its output if it fails."""
    # Notebooks run side by side, and threads that share a core slow each other several times over.
    env = os.environ | {"OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    command = [str(Path(sys.executable).with_name(tool)), *arguments]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        print(done.stdout, done.stderr, sep="")
    return done.returncode == 0, done.stdout + done.stderr


def linters() -> Iterator[Result]:
    """Ruff on all code; mypy and the direction of imports on the package."""
    for command in "ruff check", "ruff format --check", "mypy", "lint-imports":
        yield command, run(*command.split())[0]


def modules(top: Path) -> set[tuple[Path, str]]:
    """The path and the text of every module of the package under `top`."""
    paths = top.glob("capsrepro/**/*.py")
    return {(path.relative_to(top), path.read_text(encoding="utf-8")) for path in paths}


def export() -> Iterator[Result]:
    """Export a copy of the notebooks, and compare it with the package."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        shutil.copytree(ROOT / "nbs", copy / "nbs")
        by_hand = [ROOT / "settings.ini", ROOT / "pyproject.toml"]
        for path in [*by_hand, *ROOT.glob("capsrepro/**/__init__.py")]:
            (copy / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy / path.relative_to(ROOT))
        exported, _ = run("nbdev_export", cwd=copy)
        fresh, committed = modules(copy), modules(ROOT)
    for name in sorted({name for name, _ in fresh ^ committed}):
        print(f"{name} is out of date: run `make sync`.")
    yield "the export is up to date", exported and fresh == committed


def tables() -> Iterator[Result]:
    """Rebuild the published tables, and compare them with the files."""
    try:
        from published import expected_texts

        texts = expected_texts()
    except Exception as error:  # a broken package or record is a failed check like any other
        print(error)
        yield "the tables can be rebuilt", False
        return
    for path, text in texts.items():
        fresh = path.exists() and path.read_bytes() == text.encode()
        if not fresh:
            print(f"{path.relative_to(ROOT)} is out of date: run `make sync`.")
        yield f"{path.relative_to(ROOT)} is up to date", fresh


def clean_notebooks() -> Iterator[Result]:
    """Compare each notebook with what JupyterLab and `nbdev_prepare` would save."""
    unclean = []
    for path in NOTEBOOKS + LIBRARY:
        notebook = read_nb(path)
        clean_nb(notebook)
        if nb2str(notebook).encode() != path.read_bytes():
            print(f"{path.relative_to(ROOT)} is not clean: run `make sync`.")
            unclean.append(path)
    yield "the notebooks are clean", not unclean


def needs_triton(path: Path) -> bool:
    """Whether the notebook at `path` imports Triton or the CUDA kernels when it runs."""
    pattern = re.compile(r"^(import triton|from capsrepro\.fast\.cuda)", re.MULTILINE)
    return any(pattern.search(cell.source) for cell in read_nb(path).cells)


def library() -> Iterator[Result]:
    """Run nbdev_test on the library. It exits with 0 even if it finds nothing."""
    print("Running the notebooks, which takes a few minutes.", flush=True)
    options = ["--path", "nbs/library", "--do_print", "--n_workers", "2"]
    skipped = [] if sys.platform == "linux" else list(filter(needs_triton, LIBRARY))
    if skipped:
        print(f"Triton has no build for {sys.platform}: skipping {len(skipped)} notebooks.")
        options += ["--skip_file_re", "|".join(re.escape(path.name) for path in skipped)]
    passed, output = run("nbdev_test", *options)
    completed = set(map(Path, re.findall(r"- Completed (.+?\.ipynb)", output)))
    failed = set(map(Path, re.findall(r" in (.+?\.ipynb):\n={75}", output)))
    for path in LIBRARY:
        if path not in skipped:
            yield str(path.relative_to(ROOT)), path in completed - failed
    yield "nbdev_test reports success", passed and "Success." in output


def manual() -> Iterator[Result]:
    """Run the other notebooks, and compare the tables that they show with the stored ones."""
    for outcome in run_notebooks(NOTEBOOKS, store=False):
        name = str(outcome.path.relative_to(ROOT))
        if outcome.error:
            print(outcome.error)
        if outcome.difference:
            print(f"{name} shows out-of-date tables: run `make sync`.\n{outcome.difference}")
        yield name, not outcome.error and not outcome.difference


def main() -> bool:
    """Whether any check failed."""
    results = []
    groups = library, linters, export, tables, clean_notebooks, manual
    with ThreadPoolExecutor(2) as pool:  # the groups overlap, so that no core is idle
        for name, passed in chain.from_iterable(pool.map(list, (group() for group in groups))):
            print("ok    " if passed else "FAILED", name, flush=True)
            results.append(passed)
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
