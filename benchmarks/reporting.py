"""What the report adds to a first run on `tv`, and how quick it is with 5,000 words."""

import shutil
import time
from pathlib import Path

import numpy as np
from accuracy import corpus_parser
from common import show, signmine
from corpora import build
from playwright.sync_api import sync_playwright

from signmine.paths import Results

MANY = 5000
TYPE = """async (text) => {
  const start = performance.now(), field = document.querySelector("[name=find]");
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""


def time_index(index: Path) -> dict[str, object]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.monotonic()
        page.goto(index.absolute().as_uri())
        page.wait_for_selector("#entries li")
        opened = time.monotonic() - start
        keystrokes = [page.evaluate(TYPE, text) for text in ("a", "ap", "app", "", "e", "e1")]
    return {"s to open": opened, "ms a keystroke": np.median(keystrokes)}


def main() -> None:
    args = corpus_parser(__doc__, [9]).parse_args()
    corpus, out = build(args.shared, args.work, "tv", args.seeds[0]), args.work / "results" / "report"
    shutil.rmtree(out, ignore_errors=True)
    command = ("run", corpus / "broadcasts", "--words", corpus / "vocabulary.txt", "--out", out)
    mining, reporting = signmine(*command, "--until", "instances"), signmine(*command)
    costs = {key: (getattr(mining, key), getattr(reporting, key)) for key in ("wall", "cpu")}
    show([{"s": key, "to instances": one, "report": more, "ratio": more / one} for key, (one, more) in costs.items()])

    rows, results = [], Results(out)
    listed = (corpus / "vocabulary.txt").read_text().split()
    for copies in (1, -(-MANY // len(listed))):
        # Each word becomes many groups that have the same mentions, and so the same instances.
        groups = [f"{word}{copy or ''}: {word}" for copy in range(copies) for word in listed]
        (args.work / "copied-words.txt").write_text("\n".join(groups))
        signmine(*command, "--words", args.work / "copied-words.txt", "--until", "instances")
        written = {"words": len(groups), "s to write": signmine("run", corpus / "broadcasts", "--out", out).wall}
        rows.append(written | time_index(Path(results.index)))
    show(rows)


if __name__ == "__main__":
    main()
