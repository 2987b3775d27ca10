"""Numbers and other programs' output, as they appear in messages and pages."""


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


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2]
