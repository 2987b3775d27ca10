"""The 100 commonest headwords of a Universal Dependencies treebank's text, against the treebank's own lemmas.

A headword agrees if nine in ten of its mentions have it as their lemma, and it has nine in ten of that lemma's. The
others are printed with their forms, to be judged, as treebanks have their own conventions and slips.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from signmine.text.corpus import Text
from signmine.text.forms import split_forms
from signmine.text.vocabulary import forms_of

COMMONEST, AGREEMENT = 100, 0.9


def read_treebank(path: Path, language: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each sentence's text, its forms, and the lemma of each. That is empty where the treebank splits otherwise."""
    for block in path.read_text().strip().split("\n\n"):
        lines = block.splitlines()
        text = next(line for line in lines if line.startswith("# text = ")).removeprefix("# text = ")
        lemmas = defaultdict(list)
        for row in (line.split("\t") for line in lines if line.partition("\t")[0].isdecimal()):
            lemmas[row[1].lower()].append(row[2].lower())
        forms = split_forms(text, language)
        yield text, forms, [lemmas[form].pop(0) if lemmas[form] else "" for form in forms]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+", help=".conllu files, named as de_pud-ud-test.conllu is")
    parser.add_argument("--capitals", action="store_true", help="put the text in capitals first")
    parser.add_argument("--forms", action="store_true", help="print every headword with its forms")
    args = parser.parse_args()
    for path in args.treebanks:
        language = path.name.partition("_")[0]
        cues = pd.DataFrame(read_treebank(path, language), columns=["text", "forms", "lemmas"])
        text = Text({"all": cues.assign(text=cues["text"].str.upper()) if args.capitals else cues}, language)
        tokens = cues[cues["forms"].map(len) > 0].explode(["forms", "lemmas"]).assign(word=text.content_words("all"))
        tokens = tokens[tokens["lemmas"] != ""]
        words, doubts = list(text.ranked_words())[:COMMONEST], []
        for word in words:
            has_word = tokens["word"].str.lower() == word.lower()
            has_lemma = tokens["lemmas"] == word.lower()
            if (has_word & has_lemma).sum() < AGREEMENT * max(has_word.sum(), has_lemma.sum()):
                extra = Counter(tokens["forms"][has_word & ~has_lemma] + "←" + tokens["lemmas"][has_word & ~has_lemma])
                lost = Counter(tokens["forms"][has_lemma & ~has_word] + "→" + tokens["word"][has_lemma & ~has_word])
                doubts.append(f"  {word} ({has_word.sum()}): {dict((extra + lost).most_common(5))}")
        print(f"{path.name}: {len(words) - len(doubts)} of {len(words)} agree", *doubts, sep="\n")
        for word in words if args.forms else []:
            print(f"  {word}:", *forms_of(text, text.ranked_words()[word]))


if __name__ == "__main__":
    main()
