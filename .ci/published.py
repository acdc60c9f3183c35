"""Rebuild the committed tables and figures, and the README's share of them, from the records."""

import re
from pathlib import Path

from execnb.nbio import read_nb

from capsrepro.claims import findings_against, findings_for, summary
from capsrepro.records import Record
from capsrepro.report import headline_records, table_files, write_report
from capsrepro.speed_report import load_benchmark, speed_markdown, speed_report

ROOT = Path(__file__).resolve().parent.parent
HEADLINE = ROOT / "results/headline"
BENCHMARKS = sorted(path.parent for path in ROOT.glob("results/speed/*/benchmark.json"))


def bullets(sentences: list[str]) -> str:
    """`sentences` as a list in Markdown."""
    return "".join(f"- {sentence}\n" for sentence in sentences)


def example(notebook: str) -> str:
    """The first code cell of a guide, as Markdown. The README shows only code that is tested."""
    cells = read_nb(ROOT / "nbs/replication" / notebook).cells
    code = next(cell.source for cell in cells if cell.cell_type == "code")
    lines = [line for line in code.splitlines() if not re.match(r"#\s?\|", line)]
    return "\n".join(["```python", *lines, "```\n"])


def readme(records: list[Record], table1: str) -> str:
    """The README, with what lies between each `<!-- name -->` and `<!-- /name -->` made afresh."""
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = {
        "summary": bullets(summary(records)),
        "table1": table1,
        "for": bullets(findings_for(records)),
        "against": bullets(findings_against(records)),
        "model": example("00_use.ipynb"),
        "experiment": example("13_your_own_experiment.ipynb").replace('"../../', '"'),
    }
    for name, block in blocks.items():
        before, _, after = re.split(f"<!-- /?{name} -->\n", text)
        text = f"{before}<!-- {name} -->\n{block}<!-- /{name} -->\n{after}"
    return text


def expected_texts() -> dict[Path, str]:
    """What each published text file should hold."""
    texts = {folder / "speed.md": speed_markdown(load_benchmark(folder)) for folder in BENCHMARKS}
    records = headline_records()
    texts |= {HEADLINE / name: text for name, text in table_files(records).items()}
    return texts | {ROOT / "README.md": readme(records, texts[HEADLINE / "table1.md"])}


if __name__ == "__main__":
    records = headline_records()
    write_report(records, HEADLINE)
    for benchmark in BENCHMARKS:
        speed_report(benchmark)
    table1 = (HEADLINE / "table1.md").read_text(encoding="utf-8")
    (ROOT / "README.md").write_bytes(readme(records, table1).encode())
