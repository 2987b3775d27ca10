"""Tell names and German nouns from the words that are spelled like them but for a capital."""

from collections import Counter

from signmine.text.evidence import Evidence
from signmine.text.forms import lower
from signmine.text.languages import function_words, grammar
from signmine.text.usages import NOUN, VERB, Usage

CAPITALISED_NOUNS = {"de", "lb"}
NAME_SHARE = 0.9  # of a form's telling spellings that have a capital, if it is a name
ENOUGH = 5  # times that a form must have a capital to be a name, where the corpus has other forms of its lemma


def capitalised_lemma(evidence: Evidence, usage: Usage) -> str | None:
    """Its lemma if that has a capital, as names and German nouns do."""
    form, spellings = usage.form, evidence.spellings[usage.form]
    if not spellings:
        return _capitalised_without_evidence(evidence, usage)
    spelling = usage.spelling or _likeliest_spelling(evidence, usage)
    if spelling.isupper() and len(spelling) > 1:
        if evidence.dictionary.entry(spelling) == spelling:
            return spelling  # such as US beside us
        unstressed = [other for other in spellings if not other.isupper()]
        spelling = max(unstressed, key=spellings.__getitem__, default=spelling)
    may_be_noun = form in grammar(evidence.language).nouns or (
        evidence.language in CAPITALISED_NOUNS and usage.place == NOUN and bool(usage.spelling)  # die Waren
    )
    if spelling == form or (form in function_words(evidence.language) and not may_be_noun):
        return None
    entry = evidence.dictionary.entry(spelling)
    if evidence.language in CAPITALISED_NOUNS:
        return _noun(evidence, form, spelling) if entry or not evidence.dictionary.entry(form) else None
    is_name = spellings[form] <= (1 - NAME_SHARE) * spellings.total() or form in function_words(evidence.language)
    if entry and not entry.islower():
        return entry
    usual = evidence.dictionary.readings(form).usual
    lost_accent = usual[0] != form[0]  # as in l'Etat
    is_ordinary = evidence.others(usual, form) and (lost_accent or spellings.total() < ENOUGH)
    return spelling if is_name and not is_ordinary else None


def _noun(evidence: Evidence, form: str, spelling: str) -> str:
    """An adjective that has a capital, as in *die Gehörlosen*, stays with that adjective if the corpus has it."""
    lemma, adjective = evidence.dictionary.lemma(spelling), evidence.dictionary.adjective(form)
    is_unexplained = lemma == spelling and not evidence.dictionary.entry(f"{spelling}es")  # Chinas, but not Eis
    if is_unexplained and form.endswith("s") and _is_name(evidence, spelling[:-1]):
        return spelling[:-1]
    # It is listed as Gehörloser. Alter is no such case, as it keeps its ending in all of its forms.
    is_adjective = lemma.lower() == f"{adjective}er" and not form.startswith(lemma.lower())
    return adjective if adjective and is_adjective and evidence.others(adjective, form) else lemma


def _is_name(evidence: Evidence, spelling: str) -> bool:
    """In German, where it differs from a noun in having no article."""
    places = evidence.places.get(spelling.lower(), Counter())
    return bool(places) and not places[NOUN] and evidence.dictionary.entry(spelling) == spelling


def _likeliest_spelling(evidence: Evidence, usage: Usage) -> str:
    spellings = evidence.spellings[usage.form]
    if usage.place == VERB and spellings[usage.form]:
        return usage.form
    fitting = [spelling for spelling in spellings if spelling != usage.form] if usage.place == NOUN else []
    return max(fitting or spellings, key=spellings.__getitem__)


def _capitalised_without_evidence(evidence: Evidence, usage: Usage) -> str | None:
    """For a form that only starts sentences, or in subtitles that are all in capitals or have none."""
    form = usage.form
    if form in function_words(evidence.language):
        return None
    capitalised, ordinary = evidence.dictionary.entry(form.capitalize()), evidence.dictionary.entry(form)
    is_adjective = evidence.language == "de" and evidence.dictionary.adjective(form) not in (None, form)
    if not capitalised or capitalised.islower() or is_adjective:
        return None
    if not ordinary:
        return capitalised
    usual, places = evidence.dictionary.readings(form).usual, evidence.places[form]
    if evidence.language not in CAPITALISED_NOUNS:
        return capitalised if usual != form and not evidence.others(usual, form) else None
    if lower(capitalised, evidence.language) == usual:  # Leben and leben can't be told apart
        return capitalised if evidence.is_noun(Usage(form)) else None
    if usage.place:
        return capitalised if usage.place == NOUN else None
    # Stunden bears out no verb stunden, as it is a form of the noun too.
    is_verb_too = any(evidence.dictionary.entry(other.capitalize()) != capitalised for other in evidence.forms[usual])
    # A form that is an infinitive, such as steigen, needs more: the noun must be there too.
    noun = lower(capitalised, evidence.language)
    is_likely_verb = is_verb_too or (form == usual and not (evidence.places.get(noun) or noun in evidence.expected))
    return capitalised if places[NOUN] > places[VERB] or not (places[VERB] or is_likely_verb) else None
