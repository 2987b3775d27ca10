"""Read the annotations of an ELAN file. pympi misreads tiers that subdivide others."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from signmine.errors import InputError
from signmine.reading.text import read_bytes

type Span = tuple[float, float]  # seconds


@dataclass
class Document:
    media: list[tuple[str, float]]  # each file's address, and its time at which the annotations' clock starts
    tiers: dict[str, list[tuple[float, float, str]]]
    properties: dict[str, str]  # of the header


def read_elan(path: Path) -> Document:
    """Subdivisions without times of their own share their stretch evenly, as ELAN shows them."""
    try:
        root = fromstring(read_bytes(path))
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ValueError(f"its root is {root.tag}")
        media = root.iter("MEDIA_DESCRIPTOR")
        # ELAN writes an address as it is, and other tools encode it.
        addresses = [(one.attrib["MEDIA_URL"], _seconds(one.get("TIME_ORIGIN", "0"))) for one in media]
        spellings = [(url, origin) for given, origin in addresses for url in (given, unquote(given))]
        properties = {one.get("NAME", ""): one.text or "" for one in root.iter("PROPERTY")}
        return Document(spellings, _tiers(root), properties)
    except (ParseError, ValueError, LookupError, RecursionError) as error:
        raise InputError(path, f"can't be read as an ELAN file ({error})") from error


def _tiers(root: Element) -> dict[str, list[tuple[float, float, str]]]:
    times = {
        own.get("TIME_SLOT_ID"): _seconds(text) for own in root.iter("TIME_SLOT") if (text := own.get("TIME_VALUE"))
    }
    tiers = {tier.attrib["TIER_ID"]: tier.findall("ANNOTATION/*") for tier in root.iter("TIER")}
    for annotations in tiers.values():  # ELAN writes parents first, whose slots their children may share
        following = {own.get("TIME_SLOT_REF1"): own.get("TIME_SLOT_REF2") for own in annotations}
        for first in [slot for slot in following if slot in times]:
            chain = [first, following[first]]
            while chain[-1] not in times and chain[-1] in following and len(chain) <= len(following):
                chain.append(following[chain[-1]])
            if chain[-1] in times:
                step = (times[chain[-1]] - times[first]) / (len(chain) - 1)
                times |= {slot: times[first] + number * step for number, slot in enumerate(chain[:-1])}

    by_id, siblings = {}, defaultdict(list)
    for name, annotations in tiers.items():
        for own in annotations:
            by_id[own.attrib["ANNOTATION_ID"]] = name, own
            siblings[name, own.get("ANNOTATION_REF")].append(own)

    @cache
    def span(identity: str) -> Span:
        name, own = by_id[identity]
        if not (parent := own.get("ANNOTATION_REF")):
            return times.get(own.get("TIME_SLOT_REF1"), math.nan), times.get(own.get("TIME_SLOT_REF2"), math.nan)
        start, end = span(parent)
        if len(siblings[name, parent]) == 1:
            return start, end
        step = (end - start) / len(siblings[name, parent])
        start = span(before)[1] if (before := own.get("PREVIOUS_ANNOTATION")) else start
        return start, start + step

    return {
        name: [(*span(own.attrib["ANNOTATION_ID"]), own.findtext("ANNOTATION_VALUE", "")) for own in annotations]
        for name, annotations in tiers.items()
    }


def _seconds(milliseconds: str) -> float:
    return int(milliseconds) / 1000
