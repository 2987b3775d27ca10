"""What a broadcast's tracking depends on, and which folder it lies in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from signmine.paths import Results, TrackingFolder
from signmine.pipeline.steps import code_of
from signmine.storing import digest

FILES = ["video", "pose", "clean", "mouthing_model", "forest_model", "lips_model"]  # each as a digest of its content
SETTINGS = ["signer", "tracker", "region", "bf16", "mouth_search"]
NOT_FOR_POSES = ["tracker", "forest_model", "region", "bf16"]

type Recipe = dict[str, Any]


def make_recipe(given: Mapping[str, Any]) -> Recipe:
    """Without what makes no difference, so that changing that tracks nothing."""
    recipe = {key: given.get(key) for key in FILES + SETTINGS}
    if recipe["pose"]:
        recipe |= dict.fromkeys(NOT_FOR_POSES)
    if not recipe["lips_model"]:
        recipe["mouth_search"] = None
    if recipe["region"]:
        recipe["region"] = [float(edge) for edge in recipe["region"]]
    return recipe


def folder_for(recipe: Recipe, code: str) -> str:
    """From the results folder. Only what is set counts, so that a new setting leaves it as it is."""
    chosen = {key: value for key, value in recipe.items() if value is not None}
    return f"tracking/{recipe['pose'] or recipe['video']}/{digest(chosen)}.{code}"


def find_folder(results: Results, recipe: Recipe, retrack: bool) -> str:
    """Tracking is dear, so that of any version of the code will do, unless the user asks to `retrack`."""
    current = folder_for(recipe, code_of("track"))
    if retrack or TrackingFolder(results.below(current)).is_finished():
        return current
    pattern = Path(results.below(folder_for(recipe, "*")))
    found = list(pattern.parent.glob(pattern.name))
    best = max(found, key=lambda path: (TrackingFolder(path).is_finished(), path.stat().st_mtime), default=None)
    return best.relative_to(results.root).as_posix() if best else current
