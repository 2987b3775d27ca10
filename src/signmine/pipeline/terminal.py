"""Show a run's progress by stage, with the time that is left in each."""

from dataclasses import dataclass
from typing import IO

from tqdm import tqdm

from signmine.pipeline.steps import STEPS
from signmine.wording import clock

STAGES = list(dict.fromkeys(step.stage for step in STEPS.values() if step.stage))
LONGEST_BAR, BESIDE_THE_BAR = 24, 28  # characters
PLAIN_EVERY = 60  # seconds between lines, where the output is a file
# A stage's pace says little until this share of it is done, or this many seconds have passed.
SETTLING_SHARE, SETTLING_SECONDS = 0.1, 20


@dataclass
class Effort:
    """A job, as far as its progress goes."""

    stage: str
    seconds: float  # that it is expected to take
    share: float | None = None  # that is done, once it has started


class Display:
    """On a terminal, a bar for the present stage under a line for each finished one. Elsewhere, plain lines."""

    def __init__(self, stream: IO[str], now: float) -> None:
        self.efforts: list[Effort] = []
        self._stream = stream
        self._bar = tqdm(file=stream, disable=None, leave=False, dynamic_ncols=True, total=1, bar_format="Planning…")
        self._stage: str | None = None
        self._since = self._said = now
        self._head_start = 0.0  # the stage's share that was done while an earlier one was still shown

    def say(self, text: str) -> None:
        self._bar.write(text, self._stream)
        self._stream.flush()

    def update(self, now: float) -> None:
        """Stages overlap, and the earliest that is unfinished stands for the run.

        A checkpoint may still bring a stage more jobs, so it is over only once a later one is under way.
        """
        ahead = STAGES[STAGES.index(self._stage) if self._stage else 0 :]
        unfinished = [effort for effort in self.efforts if effort.stage in ahead and effort.share != 1]
        if any(effort.share is not None for effort in unfinished):
            self._move_to(min((effort.stage for effort in unfinished), key=STAGES.index), now)
        if not self._stage:
            self._bar.bar_format = f"Planning… {clock(now - self._since)}"
        else:
            share, left = self._share(), self.seconds_left(now)
            rest = "" if left is None else f"about {clock(left + 1)} left"
            width = min(max((self._bar.format_dict["ncols"] or 80) - len(self._stage) - BESIDE_THE_BAR, 1), LONGEST_BAR)
            self._bar.n, self._bar.bar_format = share, f"{self._stage} {share:4.0%} |{{bar:{width}}}| {rest}"
            if self._bar.disable and now - self._said > PLAIN_EVERY:
                self._said = now
                self.say(f"{self._stage}: {share:.0%}{rest and ', '}{rest}")
        self._bar.refresh()

    def seconds_left(self, now: float) -> float | None:
        spent, share = now - self._since, self._share()
        gained = share - self._head_start
        is_settled = gained > SETTLING_SHARE or (spent > SETTLING_SECONDS and gained > 0)
        return spent * (1 - share) / gained if is_settled and share < 1 else None

    def close(self, now: float) -> None:
        self._move_to(None, now)
        self._bar.close()

    def _move_to(self, stage: str | None, now: float) -> None:
        if stage != self._stage:
            self._bar.bar_format = " "  # as a line of text has the bar drawn again below it
            if self._stage and self._share() == 1:
                self.say(f"{self._stage}: done in {clock(now - self._since)}")
            self._stage, self._since, self._said = stage, now, now
            self._head_start = self._share() if stage else 0

    def _share(self) -> float:
        efforts = [effort for effort in self.efforts if effort.stage == self._stage]
        done = sum(effort.seconds * (effort.share or 0) for effort in efforts)
        return done / sum(effort.seconds for effort in efforts)
