"""Language codes."""

import langcodes


def language_code(code: str) -> str:
    """The shortest code of a language, so that `eng` in a file name and `en` in the settings agree."""
    return langcodes.Language.get(code).language or code
