"""An ELAN file for each broadcast, in format 3.0.

It is not written with pympi, which finds an annotation's parent by its time, and takes the wrong one where two touch.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from signmine.lexicon.exports import Setting, Source
from signmine.lexicon.exports.eaf_record import ATTRIBUTES, NUMBER, PROPERTY, SIGNS, Exported, Record
from signmine.lexicon.exports.outbox import Outbox

ALIGNED, ATTACHED, ASSOCIATION = "aligned", "attached", "Symbolic_Association"
NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
MEDIA_TYPES = {".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg"}

type Row = dict[str, Any]


def write(outbox: Outbox, sources: Iterable[Source], setting: Setting) -> None:
    for source in sources:
        with outbox.file(f"{source.name}.eaf") as path:
            document = _document(source, path.parent)
            indent(document)
            ElementTree(document).write(path, encoding="UTF-8", xml_declaration=True)


def schema_link(version: str) -> dict[str, str]:
    """The attributes by which ELAN tells a file's version."""
    return {
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:noNamespaceSchemaLocation": f"http://www.mpi.nl/tools/elan/EAFv{version}.xsd",
    }


def _document(source: Source, folder: Path) -> Element:
    document = Element("ANNOTATION_DOCUMENT", schema_link("3.0"), AUTHOR="signmine", DATE=source.made().isoformat())
    document.attrib |= {"FORMAT": "3.0", "VERSION": "3.0"}
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if source.video:
        relative = Path(os.path.relpath(source.video.parent.resolve() / source.video.name, folder.resolve())).as_posix()
        links = {
            "MEDIA_URL": NOT_XML.sub("", f"file://{source.video.absolute().as_posix()}"),  # ELAN decodes nothing
            "MIME_TYPE": MEDIA_TYPES.get(source.video.suffix.lower(), "video/*"),
            "RELATIVE_MEDIA_URL": NOT_XML.sub("", relative if relative.startswith("../") else f"./{relative}"),
        }
        if source.lead:
            links["TIME_ORIGIN"] = str(round(1000 * source.lead))
        SubElement(header, "MEDIA_DESCRIPTOR", links)
    tiers = _Tiers(document)
    for suffix, lane in _lanes(source.cues().to_dict("records")):
        tiers.add_aligned(f"subtitles{suffix}", lane, "text")
    instances = source.instances.round({"start": 3, "end": 3})
    instances = instances.assign(label=source.labels(), **{NUMBER: range(1, len(instances) + 1)})
    exported = [Exported(*row) for row in instances[list(Exported._fields)].astype(object).to_numpy().tolist()]
    SubElement(header, "PROPERTY", NAME=PROPERTY).text = Record(source.name, source.recording, exported).text()
    for suffix, lane in _lanes(instances.to_dict("records")):
        parents = tiers.add_aligned(f"{SIGNS}{suffix}", lane, "label")
        for column in ATTRIBUTES:
            tiers.add_attached(f"{column}{suffix}", f"{SIGNS}{suffix}", parents, [str(row[column]) for row in lane])
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(tiers.annotations)
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=ALIGNED, TIME_ALIGNABLE="true")
    SubElement(
        document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=ATTACHED, TIME_ALIGNABLE="false", CONSTRAINTS=ASSOCIATION
    )
    SubElement(document, "CONSTRAINT", STEREOTYPE=ASSOCIATION, DESCRIPTION="One value for each parent annotation")
    return document


def _lanes(rows: list[Row]) -> list[tuple[str, list[Row]]]:
    """Annotations on one tier may not overlap, so those that would go on further tiers, with a number as suffix."""
    lanes: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: row["start"]):
        row["start"] = max(round(1000 * row["start"]), 0)
        row["end"] = max(round(1000 * row["end"]), row["start"] + 1)
        if (lane := next((own for own in lanes if not own or own[-1]["end"] <= row["start"]), None)) is None:
            lanes.append(lane := [])
        lane.append(row)
    return [(f"-{number}" if number > 1 else "", lane) for number, lane in enumerate(lanes, 1)]


class _Tiers:
    def __init__(self, document: Element) -> None:
        self._document, self._times, self.annotations = document, SubElement(document, "TIME_ORDER"), 0

    def add_aligned(self, name: str, rows: list[Row], column: str) -> list[str]:
        """Returns the annotations' ids."""
        tier, ids = SubElement(self._document, "TIER", TIER_ID=name, LINGUISTIC_TYPE_REF=ALIGNED), []
        for row in rows:
            slots = {f"TIME_SLOT_REF{number}": self._slot(row[edge]) for number, edge in enumerate(("start", "end"), 1)}
            ids.append(self._annotate(tier, "ALIGNABLE_ANNOTATION", slots, row[column]))
        self._times[:] = sorted(self._times, key=lambda slot: int(slot.attrib["TIME_VALUE"]))
        return ids

    def add_attached(self, name: str, parent_tier: str, parents: list[str], values: list[str]) -> None:
        tier = SubElement(self._document, "TIER", TIER_ID=name, LINGUISTIC_TYPE_REF=ATTACHED, PARENT_REF=parent_tier)
        for parent, value in zip(parents, values, strict=True):
            if value:
                self._annotate(tier, "REF_ANNOTATION", {"ANNOTATION_REF": parent}, value)

    def _slot(self, time: int) -> str:
        name = f"ts{len(self._times) + 1}"
        SubElement(self._times, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(time))
        return name

    def _annotate(self, tier: Element, kind: str, links: dict[str, str], value: str) -> str:
        self.annotations += 1
        annotation = SubElement(SubElement(tier, "ANNOTATION"), kind, links, ANNOTATION_ID=f"a{self.annotations}")
        SubElement(annotation, "ANNOTATION_VALUE").text = NOT_XML.sub("", value)
        return f"a{self.annotations}"
