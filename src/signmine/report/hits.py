"""The page of `signmine find`. Like the report, it opens from disk."""

from pathlib import Path

import pandas as pd

from signmine.report.pages import copy_assets, load_templates
from signmine.storing import write_text


def write_hits_page(root: Path, clip: str, hits: pd.DataFrame, words: pd.DataFrame) -> Path:
    """`hits` have the `stem` of their clips below the root, whether those are `filmed`, and their `played` time."""
    copy_assets(root)
    template = load_templates().get_template("hits.html")
    page = root / "index.html"
    write_text(page, template.render(root="", clip=clip, hits=hits.to_dict("records"), words=words.to_dict("records")))
    return page
