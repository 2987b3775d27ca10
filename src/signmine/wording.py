"""Numbers and other programs' output, as they appear in messages and pages."""

from collections.abc import Sequence

FEWEST_TRIED = 10
MISMATCH = (
    "The subtitles and the signing don't seem to match: words do little better than decoys put in the wrong cues. "
    "Check that each subtitle file belongs to its video and lies within 10 s of it, or add broadcasts."
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def clock_seconds(text: str) -> float:
    """The reverse of `clock`, for seconds with or without minutes and hours before them."""
    return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))


def lag_in_words(least: float, most: float) -> str:
    """Both are seconds by which signs follow their words, and may be negative."""
    if least >= 0:
        return f"Signs follow their words by {least:.1f} to {most:.1f} s."
    if most <= 0:
        return f"Signs come {abs(most):.1f} to {-least:.1f} s before their words."
    return f"Signs come from {-least:.1f} s before their words to {most:.1f} s after them."


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2]


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def trial_result(trial: dict[str, float]) -> list[str]:
    """A sentence on a `mining.trial.Trial`, unless it has too few spots to tell anything."""
    if trial["spots"] < FEWEST_TRIED:
        return []
    return [
        f"With the text of {trial['minutes']:.0f} min hidden, {trial['borne_out']:.0%} of the {trial['spots']:,} "
        f"likely signs spotted there were near a subtitle with their word. Chance gives {trial['by_chance']:.0%}."
    ]
