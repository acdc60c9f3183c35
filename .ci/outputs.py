"""Hold the outputs stored in the manual's notebooks to what the records give today.

Each notebook runs once, as `nbdev_test` would run it, so nothing is trained into `results/`.
`make test` compares the tables and sentences that it shows with the stored ones. `make sync` runs
this file, which stores them, with the figures. A cell with the directive `#| live` shows what its
notebook has just trained, and is neither compared nor stored. In the library, `#| published` marks
a cell that shows a published record or the pretrained weights: `make sync` stores its notebook too.
"""

import difflib
import os
import re
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import matplotlib
import pandas as pd
from bs4 import BeautifulSoup
from execnb.nbio import NbCell, nb2str, read_nb
from execnb.shell import CaptureShell
from nbdev.clean import clean_nb

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS = sorted([*ROOT.glob("nbs/*.ipynb"), *ROOT.glob("nbs/replication/*.ipynb")])
LIBRARY = sorted(ROOT.glob("nbs/library/[!.]*/*.ipynb"))
PROGRESS = re.compile(r", seed \d+: .* \((trained|reused)")  # what `complete` prints for a run
WIDGET = "application/vnd.jupyter.widget-view+json"


class Outcome(NamedTuple):
    """A notebook's traceback, and how its stored tables differ from fresh ones: both may be ""."""

    path: Path
    error: str
    difference: str


def has_directive(cell: NbCell, pattern: str) -> bool:
    """Whether a line of `cell` is `#|` and then the regular expression `pattern`."""
    return bool(re.search(rf"^#\s?\|\s*({pattern})\s*$", cell.source, re.MULTILINE))


def tables_and_sentences(outputs: list[dict]) -> list[str]:
    """The lines of the Markdown and HTML `outputs`, less the layout, which libraries change."""
    lines = []
    for data in (output.get("data", {}) for output in outputs):
        lines += "".join(data.get("text/markdown", "")).splitlines()
        rows = BeautifulSoup("".join(data.get("text/html", "")), "html.parser").select("tr")
        lines += [row.get_text(" ") for row in rows]
    return [" ".join(re.sub("-{2,}", "-", line).split()) for line in lines]


def worth_storing(output: dict) -> bool:
    """Whether `output` is neither a log nor a widget, which is dead without its kernel."""
    is_log = output.get("name") == "stderr" or PROGRESS.search("".join(output.get("text", "")))
    return not is_log and WIDGET not in output.get("data", {})


def shows_published(path: Path) -> bool:
    """Whether a cell of the notebook at `path` is marked `#| published`."""
    return any(has_directive(cell, "published") for cell in read_nb(path).cells)


def run_notebook(path: Path, store: bool) -> Outcome:
    """Run the notebook at `path`. With `store`, write its fresh outputs into it."""
    matplotlib.rcdefaults()  # an earlier notebook has used this process
    notebook, shell = read_nb(path), CaptureShell(path, mpl_format="png")
    pd.set_option("display.max_columns", 20)  # as under Jupyter, whatever the terminal's width
    stored, fresh = [], []
    for cell in notebook.cells:
        if cell.cell_type != "code" or has_directive(cell, "eval: false|notest"):
            continue
        with chdir(path.parent):
            outputs = shell.run(cell.source)
        if shell.exc:
            trace = "".join(traceback.format_exception(shell.exc))
            return Outcome(path, f"Cell {cell.idx_ + 1} of {path} failed.\n{trace}", "")
        if not has_directive(cell, "live"):
            stored += tables_and_sentences(cell.outputs)
            fresh += tables_and_sentences(outputs)
            cell.outputs = [output for output in outputs if worth_storing(output)]
    if store:
        clean_nb(notebook)
        path.write_bytes(nb2str(notebook).encode())
    difference = difflib.unified_diff(stored, fresh, "stored", "fresh", n=0, lineterm="")
    return Outcome(path, "", "\n".join(difference))


def run_notebooks(paths: list[Path], store: bool) -> Iterator[Outcome]:
    """Run the notebooks at `paths`, two at a time and on a thread each."""
    os.environ.update(IN_TEST="1", OMP_NUM_THREADS="1")
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield from pool.map(partial(run_notebook, store=store), paths)


def main(names: list[str]) -> str | None:
    """Store fresh outputs in the notebooks `names`, or the usual ones. Return any tracebacks."""
    named = [Path(name).resolve() for name in names]
    paths = named or [*NOTEBOOKS, *filter(shows_published, LIBRARY)]
    errors = []
    for outcome in run_notebooks(paths, store=True):
        if outcome.error:
            errors.append(outcome.error)
        elif outcome.difference:
            print(f"{outcome.path.relative_to(ROOT)} has new tables or sentences.", flush=True)
    return "\n".join(errors) or None


if __name__ == "__main__":
    import outputs  # IPython replaces a worker's __main__, so its task must have another home

    sys.exit(outputs.main(sys.argv[1:]))
