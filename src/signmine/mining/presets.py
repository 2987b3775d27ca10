"""The ways of mining, by the name that users give."""

from signmine.mining.default.method import Default
from signmine.mining.method import Method
from signmine.mining.paper.method import Paper, PaperWithoutGate, PaperWithoutSearch

PRESETS: dict[str, type[Method]] = {
    "default": Default,
    "paper": Paper,
    "paper-no-gate": PaperWithoutGate,
    "paper-no-search": PaperWithoutSearch,
}
