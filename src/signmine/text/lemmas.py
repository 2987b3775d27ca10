"""Choose among the lemmas that a form in lower case may have."""

from signmine.text.evidence import NOUN_SHARE, Evidence
from signmine.text.languages import grammar
from signmine.text.usages import NOUN, VERB, Usage

RIVAL_SHARE = 0.25  # of the evidence for one reading, below which that for another counts for nothing


def choose_lemma(evidence: Evidence, usage: Usage) -> str:
    readings = evidence.dictionary.readings(usage.form)
    if readings.usual == usage.form and not evidence.dictionary.entry(usage.form):  # a rare word, or a new one
        attested = [singular for singular in evidence.dictionary.singulars(usage.form) if evidence.places.get(singular)]
        return attested[0] if attested else _other_verb(evidence, usage) or usage.form
    if evidence.is_noun(usage):
        return readings.noun
    if verb := _other_verb(evidence, usage):
        return verb
    if readings.usual == usage.form or not evidence.dictionary.is_participle(readings.usual):
        return readings.usual
    # A participle's forms go where it goes: to its verb, unless it is used as a word of its own.
    participle = Usage(readings.usual)
    if evidence.is_noun(participle):
        return participle.form
    return _other_verb(evidence, participle) or evidence.dictionary.further(participle.form)


def _other_verb(evidence: Evidence, usage: Usage) -> str | None:
    """A verb that the form fits, if the corpus bears that out better than it does the dictionary's lemma."""
    form, readings, places = usage.form, evidence.dictionary.readings(usage.form), evidence.places[usage.form]
    if not readings.verbs:
        return None
    verb = max(readings.verbs, key=lambda verb: (evidence.others(verb, form), verb in evidence.expected))
    support = evidence.others(verb, form)
    if form in grammar(evidence.language).verbs:
        return verb
    if readings.usual != form:  # The dictionary has *ouvrent* under *ouvrer*.
        return verb if support > evidence.others(readings.usual, form) / RIVAL_SHARE else None
    is_mostly_verb = places[VERB] > places[NOUN] or places[NOUN] <= RIVAL_SHARE * NOUN_SHARE * places.total()
    is_borne_out = support > RIVAL_SHARE * places.total() or verb in evidence.expected
    return verb if usage.place == VERB or (is_mostly_verb and is_borne_out) else None
