"""The signs as a CSV file from which Global Signbank creates glosses, and as a controlled vocabulary for ELAN."""

from collections.abc import Iterable
from datetime import datetime
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import langcodes
import pandas as pd

from signmine.errors import InputError
from signmine.lexicon.exports import Setting, Source
from signmine.lexicon.exports.eaf import NOT_XML, schema_link
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.sign_list import list_lexicon
from signmine.lexicon.spreadsheet import write_csv
from signmine.storing import digest

LONGEST_GLOSS = 100  # characters that Signbank stores


def write(outbox: Outbox, sources: Iterable[Source], setting: Setting) -> None:
    sources = list(sources)
    instances = pd.concat(source.instances for source in sources)
    signs = list_lexicon(instances, setting.links, setting.signers, {}, least_expected=0)
    glosses = signs["gloss"].map(lambda gloss: " ".join(gloss.split()))  # Signbank reads a line as a row
    for gloss in glosses[glosses.str.len() > LONGEST_GLOSS]:
        raise InputError(gloss, f"is longer than the {LONGEST_GLOSS} characters that Signbank allows. Rename it.")
    language = langcodes.Language.get(setting.language)
    name = language.language_name("en")
    columns = {
        "Dataset": setting.dataset,
        f"Lemma ID Gloss ({name})": glosses,
        f"Annotation ID Gloss ({name})": glosses,
    }
    with outbox.file("glosses.csv") as path:
        write_csv(path, pd.DataFrame(columns))
    with outbox.file("glosses.ecv") as path:
        vocabulary = _vocabulary(
            signs.assign(gloss=glosses), setting.dataset, sources[0].made(), language.to_alpha3(), name
        )
        indent(vocabulary)
        ElementTree(vocabulary).write(path, encoding="UTF-8", xml_declaration=True)


def _vocabulary(signs: pd.DataFrame, dataset: str, made: datetime, code: str, language: str) -> Element:
    """An entry's id comes of its gloss, so that annotations still point to it after another export."""
    root = Element("CV_RESOURCE", schema_link("2.8"), AUTHOR="signmine", DATE=made.isoformat(), VERSION="0.2")
    SubElement(root, "LANGUAGE", LANG_ID=code, LANG_LABEL=f"{language} ({code})")
    vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=NOT_XML.sub("", dataset))
    for gloss, words in signs[["gloss", "words"]].to_numpy():
        entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=f"sign{digest(gloss)}")
        SubElement(entry, "CVE_VALUE", LANG_REF=code, DESCRIPTION=NOT_XML.sub("", words)).text = NOT_XML.sub("", gloss)
    return root
