"""Every table and figure that a set of records gives, and the table of your own runs."""

from .citing import numbers, verdicts_markdown
from .comparison import Comparison, compare
from .folder import report, table_files, write_report
from .headline import headline_records, ladder_figure

__all__ = [
    "Comparison",
    "compare",
    "headline_records",
    "ladder_figure",
    "numbers",
    "report",
    "table_files",
    "verdicts_markdown",
    "write_report",
]
