"""The difference between the signed picture and the clean one, and the foreground clamp that it gives."""

import cv2
import numpy as np

BLUR = 0.8  # pixels; takes out the detail that only the better copy has
EDGE_SHARE = 0.35  # of the contrast around a pixel of the clean copy, by which the two may differ there by chance
CLEAR = 14  # levels by which a pixel differs beyond doubt
LEAST_HEIGHT = 0.2  # of the picture; anything lower is a logo or a caption
LEAST_AREA = 0.01
_THREE, _FIVE = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size)) for size in (3, 5))


def difference(signed: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """In the channel that differs most, less the clean copy's edges: the copies' quality differs most at those."""
    ours, theirs = (cv2.GaussianBlur(own, (0, 0), BLUR) for own in (signed, clean))
    edges = cv2.convertScaleAbs(cv2.morphologyEx(theirs, cv2.MORPH_GRADIENT, _THREE), alpha=EDGE_SHARE)
    red, green, blue = cv2.split(cv2.subtract(cv2.absdiff(ours, theirs), edges))
    return cv2.max(cv2.max(red, green), blue)


def find_signer(differences: np.ndarray, usual: np.ndarray | None = None) -> np.ndarray:
    """The pixels that clearly differ in the largest figure, and in those that touch the signer's `usual` place.

    Clothes that match the programme may cut a head or a hand off the body. Without a figure, no pixel is the signer's.
    """
    clear = cv2.morphologyEx((differences > CLEAR).astype(np.uint8), cv2.MORPH_OPEN, _THREE)
    reach = max(len(clear) // 30, 1)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(clear, np.ones((reach, reach), np.uint8)))
    areas = np.bincount(labels[clear > 0].astype(int), minlength=len(boxes))
    tall = areas * (boxes[:, cv2.CC_STAT_HEIGHT] >= LEAST_HEIGHT * len(clear))
    kept = np.zeros(len(boxes), bool) if usual is None else np.bincount(labels[usual], minlength=len(boxes)) > 0
    kept[tall.argmax()] = True
    return clear * kept.take(labels.astype(int)) * np.uint8(areas[kept].sum() >= LEAST_AREA * clear.size)


def clamp(figure: np.ndarray) -> np.ndarray:
    """The pixels that are surely the signer's. Blur carries a difference a little beyond the outline."""
    return cv2.erode(figure, _FIVE) > 0
