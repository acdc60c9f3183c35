"""Open every page of `_docs` in Chromium, at a desktop's width and a phone's, and list its faults.

The pages are served from 127.0.0.1 under a folder, as GitHub Pages serves them. CHROMIUM names the
browser, if it is not `chromium` on the PATH.
"""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "_docs"
WIDTHS = 1280, 390

LAYOUT_FAULTS = """() => {
  const faults = [], all = (selector) => [...document.querySelectorAll(selector)];
  const right = (element) => element.getBoundingClientRect().right;
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("it is wider than the screen");
  for (const cell of all("[data-label='Verdict' i]"))
    if (right(cell) > right(cell.closest(".table-frame")) + 1) faults.push("a verdict is cut off");
  for (const cell of all("td").filter((cell) => /^[\\d.]+ ± [\\d.]+$/.test(cell.innerText))) {
    const range = document.createRange();
    range.selectNodeContents(cell);
    if (range.getClientRects().length > 1) faults.push(`${cell.innerText} breaks over lines`);
  }
  for (const maths of all(".math"))
    if (!maths.querySelector(".katex")) faults.push(`KaTeX did not draw ${maths.innerText}`);
  return [...new Set(faults)];
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    """Serves the site's files, and logs nothing."""

    def log_message(self, *_: object) -> None:
        pass


@cache
def parsed(path: Path) -> BeautifulSoup:
    """The page at `path`."""
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def content_faults(path: Path) -> Iterator[str]:
    """What is wrong with the page at `path`, at any width."""
    page = parsed(path)
    for link in page.select("main a[href]"):
        url = urlsplit(link["href"])
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        if url.scheme:
            continue
        if not target.is_file() or not target.is_relative_to(SITE):
            yield f"the link {link['href']} leads to no file"
        elif url.fragment and not parsed(target).find(id=unquote(url.fragment)):
            yield f"the link {link['href']} leads to no heading"
    if not all(image.get("alt") for image in page.select("main img")):
        yield "an image has no alt text"
    for output in page.select(".cell-output"):
        if output.get_text().strip().startswith(("VBox(", "<IPython", "<Figure")):
            yield "it shows an object's name in place of the object"
    if not page.select("#quarto-sidebar a.active"):
        yield "it is not in the sidebar: add it in .ci/docs.py"


def layout_faults(tab: Page, site: str, path: Path) -> list[str]:
    """What is wrong with the page at `path` as the browser draws it."""
    faults: list[str] = []

    def note_failure(response) -> None:
        if not response.ok:
            faults.append(f"{response.url} is missing")

    tab.on("response", note_failure)
    tab.goto(site + path.relative_to(SITE).as_posix())
    tab.evaluate("document.fonts.ready")
    for width in WIDTHS:
        tab.set_viewport_size({"width": width, "height": 900})
        faults += [f"at {width} pixels, {fault}" for fault in tab.evaluate(LAYOUT_FAULTS)]
    tab.remove_listener("response", note_failure)
    return faults


def search_faults(tab: Page, site: str) -> Iterator[str]:
    """A search for CapsNet must find its entry on the API page first."""
    tab.set_viewport_size({"width": WIDTHS[0], "height": 900})
    tab.goto(site + "index.html")
    tab.locator("#quarto-search input").press_sequentially("CapsNet")
    tab.wait_for_function("document.querySelector('.aa-Item a')?.href.includes('q=CapsNet')")
    first = tab.locator(".aa-Item a").first.get_attribute("href")
    if not first.endswith("#capsrepro.CapsNet"):
        yield f"a search for CapsNet finds {first} first"


def main() -> bool:
    """Whether any page has a fault."""
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if chromium is None:
        sys.exit("This check needs chromium on the PATH, or its path in CHROMIUM.")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=ROOT))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        # A page must draw itself with no other server.
        tab.route(lambda url: not url.startswith(site), lambda route: route.fulfill(status=404))
        faults = {"the search": list(search_faults(tab, site))}
        for path in sorted(SITE.rglob("*.html")):
            found = [*content_faults(path), *layout_faults(tab, site, path)]
            faults[str(path.relative_to(SITE))] = found
    for name, found in faults.items():
        for fault in found:
            print(f"FAILED {name}: {fault}")
    failed = sum(map(bool, faults.values()))
    print(f"{len(faults) - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
