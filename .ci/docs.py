"""Stage the site's pages in `_proc`, from where Quarto renders them.

`nbdev_docs` would replace each exported cell by its signature, and drop the prose under a title.
Here the code is the lesson, so a page is its notebook, with the set-up moved to the end.
"""

import ast
import json
import os
import re
import shutil
from pathlib import Path

import yaml
from api_page import api_page
from execnb.nbio import NbCell, mk_cell, read_nb, write_nb
from outputs import ROOT, WIDGET, worth_storing

STAGE, NBS = ROOT / "_proc", ROOT / "nbs"
# Where the files outside nbs/ are read on the site. Any other that a page links to is copied.
PAGES = {"README.md": "index.ipynb", "CHANGELOG.md": "changelog.md", "data/README.md": "data.md"}
# The rest of replication/ are claims, whose pages have their code folded.
GUIDES = "00_use", "07_your_images", "11_explore", "13_your_own_experiment"
CHAPTERS = {
    "1_model": "1. The model",
    "2_data": "2. Data",
    "3_training": "3. Training",
    "4_experiments": "4. Experiments",
    "5_report": "5. The report",
    "6_tools": "6. Tools",
    "7_fast": "7. Fast kernels",
    "8_core": "8. The core",
    "9_cuda": "9. CUDA kernels",
}
IMAGE = re.compile(r"!\[([^]\"]+)\]\([^)]+\)")
DIRECTIVE = re.compile(r"^#\s?\|.*\n?", re.MULTILINE)


def staged(path: Path) -> Path:
    """Where the site has the repository's file `path`."""
    if path.is_relative_to(NBS):
        return STAGE / path.relative_to(NBS)
    name = path.relative_to(ROOT).as_posix()
    return STAGE / PAGES.get(name, name)


def relinked(text: str, source: Path) -> str:
    """The Markdown `text` of the file `source`, with its relative links pointing into the site."""

    def relink(match: re.Match[str]) -> str:
        target = (source.parent / match[1]).resolve()
        if not target.is_file():
            raise SystemExit(f"{source.relative_to(ROOT)} links to {match[1]}, which is no file.")
        if not target.is_relative_to(NBS) and str(target.relative_to(ROOT)) not in PAGES:
            staged(target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(target, staged(target))
        return "](" + os.path.relpath(staged(target), staged(source).parent)

    # Odd parts are code, in which `a[0](b)` is no link.
    parts = re.split(r"(```.*?```|`[^`\n]*`)", text, flags=re.DOTALL)
    parts[::2] = [re.sub(r"\]\((?!\w+:)([^)#\s]+)", relink, part) for part in parts[::2]]
    return "".join(parts)


def front_matter(**fields: str) -> str:
    """Quarto's heading of a page. JSON's strings are YAML's too."""
    lines = [f"{name}: {json.dumps(text, ensure_ascii=False)}\n" for name, text in fields.items()]
    return f"---\n{''.join(lines)}---\n"


def only_imports(cell: NbCell) -> bool:
    """Whether `cell` does nothing but import."""
    return all(
        isinstance(line, ast.Import | ast.ImportFrom) for line in ast.parse(cell.source).body
    )


def alt_text(cell: NbCell, title: str, prose: str) -> str:
    """The cell's `fig-alt`, or else its page's `title` and the paragraph `prose` before it."""
    if own := re.search(r"^#\s?\|\s*fig-alt:(.*(\n#\s?\|\s\s+.*)*)", cell.source, re.MULTILINE):
        return " ".join(re.sub(r"#\s?\|", "", own[1]).split()).lstrip("> ").strip("\"'")
    plain = re.sub(r"\]\([^)]*\)|[\[*`#$\\]", "", prose)
    return f"A figure from “{title}”. {' '.join(plain.split())}"


def shown(output: dict, source: Path) -> dict:
    """A stored `output` of the notebook `source`, with its links pointing into the site."""
    data = output.get("data", {})
    if text := "".join(data.get("text/markdown", "")):
        data["text/markdown"] = relinked(text, source).splitlines(keepends=True)
    elif html := "".join(data.pop("text/html", "")):
        # For an output in HTML, Quarto would fetch RequireJS and jQuery from another server.
        data["text/markdown"] = f"```{{=html}}\n{html}\n```\n".splitlines(keepends=True)
    return output


def stage_notebook(source: Path) -> None:
    """Write the notebook `source` as Quarto should show it."""
    notebook = read_nb(source)
    heading, description, *opening = notebook.cells[0].source.split("\n\n")
    title, description = heading.removeprefix("# "), description.removeprefix("> ")
    head = front_matter(title=title, description=relinked(description, source))
    is_claim = source.parent.name == "replication" and source.stem not in GUIDES
    content, setup, prose, has_shown = [], [], description, False
    for cell in [mk_cell("\n\n".join(opening), "markdown"), *notebook.cells[1:]]:
        if cell.cell_type == "markdown":
            # To Quarto an image's text is its caption only.
            cell.source = IMAGE.sub(r'\g<0>{fig-alt="\1"}', relinked(cell.source, source))
            prose = cell.source.split("\n\n")[-1] or prose
            content.append(cell)
            continue
        options = {"fig-alt": alt_text(cell, title, prose)}
        is_widget = any(WIDGET in output.get("data", {}) for output in cell.outputs)
        cell.outputs = [shown(output, source) for output in cell.outputs if worth_storing(output)]
        has_shown = has_shown or any("data" in output for output in cell.outputs)
        code = DIRECTIVE.sub("", cell.source).strip()
        if not code or is_widget:
            continue
        if source.stem != "tutorial" and (only_imports(cell) or (is_claim and not has_shown)):
            setup.append(code)
            continue
        if source.stem == "index":
            options["echo"] = False
        elif is_claim or re.search(r"^#\s?\|\s*code-fold: true", cell.source, re.MULTILINE):
            options["code-fold"] = True
        lines = [f"#| {key}: {json.dumps(x, ensure_ascii=False)}" for key, x in options.items()]
        cell.source = "\n".join([*lines, code])
        content.append(cell)
    if setup and source.stem != "index":
        lines = ["#| code-fold: true", "#| code-summary: The set-up that this notebook runs first"]
        content.append(mk_cell("\n".join([*lines, "\n\n".join(setup)])))
    notebook.cells = [mk_cell(head, "raw"), *(cell for cell in content if cell.source)]
    staged(source).parent.mkdir(parents=True, exist_ok=True)
    write_nb(notebook, staged(source))


def stage_markdown(source: Path) -> None:
    """Write the Markdown file `source` as a page, with its first line as the title."""
    heading, _, text = source.read_text(encoding="utf-8").partition("\n")
    page = front_matter(title=heading.removeprefix("# ")) + relinked(text, source)
    staged(source).write_text(page, encoding="utf-8")


def sidebar() -> list[str | dict]:
    """Quarto's list of the pages: the claims, the guides, then the library's chapters in order."""

    def pages(folder: str) -> list[str]:
        return [f"{folder}/{path.name}" for path in sorted((NBS / folder).glob("*.ipynb"))]

    guides = [page for page in pages("replication") if Path(page).stem in GUIDES]
    claims = [page for page in pages("replication") if page not in guides]
    chapters = [
        {"section": title, "contents": pages(f"library/{folder}")}
        for folder, title in CHAPTERS.items()
    ]
    return [
        {"text": "What held", "href": "index.ipynb"},
        "tutorial.ipynb",
        {"section": "The claims", "contents": claims},
        {"section": "Guides", "contents": guides},
        "api.md",
        {"section": "The library", "contents": chapters},
        "data.md",
        "changelog.md",
    ]


if __name__ == "__main__":
    shutil.rmtree(STAGE, ignore_errors=True)
    shutil.copytree(ROOT / ".ci/site", STAGE)
    settings = yaml.safe_load((NBS / "_quarto.yml").read_text(encoding="utf-8"))
    settings["website"]["sidebar"]["contents"] = sidebar()
    (STAGE / "_quarto.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    shutil.copytree(
        ROOT / "results",
        STAGE / "results",
        ignore=shutil.ignore_patterns("runs", "checkpoints", "slurm", ".*"),
    )
    for path in NBS.rglob("*.ipynb"):
        if ".ipynb_checkpoints" not in path.parts:
            stage_notebook(path)
    for name in "CHANGELOG.md", "data/README.md":
        stage_markdown(ROOT / name)
    head = front_matter(title="API", description="Every public name, with its arguments.")
    (STAGE / "api.md").write_text(head + api_page(), encoding="utf-8")
