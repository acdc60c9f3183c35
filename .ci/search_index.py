"""Make the site's search rank a public name's entry on the API page above pages that mention it."""

import json
from pathlib import Path

path = Path(__file__).resolve().parent.parent / "_proc/_site/search.json"
entries = json.loads(path.read_text(encoding="utf-8"))
for entry in entries:
    if entry["href"] == "api.html":
        entry["text"] = ""  # a page that matches as a whole is listed before its sections
    elif entry["href"].startswith("api.html#") and entry["section"]:
        entry["title"] = entry["section"]  # Quarto weighs a match in the title most
path.write_text(json.dumps(entries), encoding="utf-8")
