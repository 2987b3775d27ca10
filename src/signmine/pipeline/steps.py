"""The steps of the workflow. Each is a rule, and a function of its name in a module of `jobs/`."""

from typing import NamedTuple

from signmine.pipeline.code import code_digest

READING, TRACKING = "Reading the subtitles", "Tracking"
LEARNING, DESCRIBING, MINING = "Learning the corpus model", "Describing the signing", "Mining"
REPORTING = "Writing the report"


class Step(NamedTuple):
    """Each cost is a fixed part, and a part for each unit of a task's size. That is hours, or for a batch, words."""

    stage: str  # as users see it, unless it is too brief to show
    module: str
    seconds: tuple[float, float]  # on one of the benchmarks' cores
    megabytes: tuple[float, float]  # with room to spare


STEPS = {
    "cues": Step(READING, "text", (0.01, 0.5), (600, 30)),
    "models": Step(TRACKING, "vision", (1, 0), (600, 0)),
    "pair": Step(TRACKING, "cosegmentation", (10, 300), (700, 1200)),
    "segment": Step(TRACKING, "cosegmentation", (0.1, 2000), (700, 600)),
    "track": Step(TRACKING, "vision", (0.01, 1000), (1100, 3600)),
    "join": Step(TRACKING, "vision", (0.01, 3), (600, 10)),
    "extract": Step("", "publishing", (0.1, 0), (400, 0)),
    "basis": Step(LEARNING, "planning", (0.3, 0.01), (400, 0)),
    "plan": Step(LEARNING, "planning", (2, 0.1), (800, 4)),
    "learn": Step(LEARNING, "mining", (30, 10), (3000, 20)),
    "embed": Step(DESCRIBING, "mining", (0.02, 5), (600, 900)),
    "bags": Step(MINING, "mining", (0.02, 0.005), (1000, 2)),
    "search": Step(MINING, "mining", (0.02, 0.05), (1000, 2)),
    "misvm": Step(MINING, "mining", (0.02, 0.02), (1000, 2)),
    "spot": Step(MINING, "mining", (0.1, 4), (800, 200)),
    "signs": Step(MINING, "mining", (0.02, 2), (800, 200)),
    "gather": Step(MINING, "lexicon", (3, 0.3), (1000, 8)),
    "instances": Step(MINING, "publishing", (0.1, 0), (400, 0)),
    "clips": Step(REPORTING, "report", (0.01, 300), (1000, 2)),
    "pages": Step(REPORTING, "report", (10, 0.2), (1000, 3)),
    "report": Step(REPORTING, "publishing", (0.1, 0), (400, 0)),
}


def module_of(step: str) -> str:
    return f"signmine.pipeline.jobs.{STEPS[step].module}"


def code_of(step: str) -> str:
    return code_digest(module_of(step))
