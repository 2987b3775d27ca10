"""Make more of few examples, so that the networks learn lips and not one face."""

import cv2
import numpy as np
from scipy.special import expit

from signmine.vision.lips.contours import regular
from signmine.vision.lips.examples import Example
from signmine.vision.lips.rigid import NO_LIPS
from signmine.vision.lips.views import SIDE, sample

# Standard deviations. More of each helps on strangers' faces, and costs precision on those that were seen.
STRETCH, FULLER = [0.09, 0.25], [0, 0.1]  # logarithms, across and down; their means
WARP = 2.0  # pixels
SHADE, TINT, SATURATION = 0.15, 0.03, 0.4  # logarithms
LIP_SHADE, LIP_REDNESS = 0.15, 0.1  # logarithms, against the skin
BEARDED, BEARD_SHADE = 0.35, 1.0  # the share of views, and the logarithm by which the darkest beard darkens
TOOTHY = 0.5  # the share of open mouths that are given bright teeth
DIMMEST = 0.35  # of a view's brightness
PIXELS = np.indices((SIDE, SIDE), np.float32)[::-1].transpose(1, 2, 0)
MIDDLE = (SIDE - 1) / 2


def varied(example: Example, rng: np.random.Generator) -> Example:
    """As if of another face in other light: mirrored, warped, blurred, shaded, paler or redder."""
    stretch = (np.exp(rng.normal(FULLER, STRETCH)) * [rng.choice([-1, 1]), 1]).astype(np.float32)
    warp = _smooth(rng.normal(0, WARP, (6, 6, 2)))
    sources = np.ascontiguousarray(MIDDLE + (PIXELS + warp - MIDDLE) / stretch)
    view = cv2.remap(_restyled(example, rng), sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    contour = stretched = MIDDLE + (example.contour - MIDDLE) * stretch
    for _ in range(3):  # the warp says where a pixel comes from, so where a point goes is found by iteration
        contour = stretched - sample(warp, contour[None]).reshape(-1, 2)
    saturation = np.exp(rng.normal(0, SATURATION))
    mixing = (saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.05, (3, 3))) * rng.uniform(DIMMEST, 1.1)
    view = cv2.transform(cv2.GaussianBlur(view, (0, 0), rng.uniform(0.3, 1.2)), mixing)
    light = _smooth(np.exp(rng.normal(0, SHADE, (12, 12, 1)) + rng.normal(0, TINT, (12, 12, 3))))
    return Example(cv2.multiply(view, light, dtype=cv2.CV_8U), regular(contour), example.stage)


def _restyled(example: Example, rng: np.random.Generator) -> np.ndarray:
    """Its view, with lips that are darker, paler or less red than the skin, and perhaps with teeth or a beard."""
    if example.stage == NO_LIPS:
        return example.view
    lips = cv2.fillPoly(np.zeros((SIDE, SIDE), np.float32), [np.round(example.contour).astype(np.int32)], 1)
    middle, (width, height) = example.contour.mean(0), np.ptp(example.contour, axis=0)
    across, down = (PIXELS - middle.astype(np.float32)).transpose(2, 0, 1)
    upper, lower = rng.normal(0, LIP_SHADE) + rng.normal(0, LIP_SHADE / 2, 2)
    shade = lips * (upper + (lower - upper) * expit(down / 1.5))
    redness = lips * rng.normal(-LIP_REDNESS / 2, LIP_REDNESS)
    if example.stage > 0 and rng.random() < TOOTHY:
        half_width, half_height = rng.uniform(0.2, 0.35) * width, rng.uniform(0.06, 0.18) * height
        from_teeth = np.hypot(across / half_width, (down + rng.uniform(0, 0.12) * height) / half_height)
        teeth = expit(6 * (1 - from_teeth))
        shade, redness = shade + rng.uniform(0.2, 0.8) * teeth, redness - rng.uniform(0.1, 0.35) * teeth
    if rng.random() < BEARDED:
        outside = cv2.distanceTransform((lips == 0).astype(np.uint8), cv2.DIST_L2, 3)
        top, half_width = -height / 2 - rng.uniform(4, 12), rng.uniform(0.5, 1.2) * width
        moustache = expit(down - top) * expit(half_width - np.abs(across))
        hair = moustache * expit(outside - np.where(down > 0, rng.uniform(1, 12), rng.uniform(0, 2)))
        grain = cv2.GaussianBlur(rng.normal(1, 0.8, (SIDE, SIDE)), (0, 0), 0.9)
        shade = shade - rng.uniform(0.1, BEARD_SHADE) * hair * grain * _smooth(rng.uniform(0.5, 1.2, (6, 6)))
    logs = np.stack([shade + redness / 2, shade - redness / 2, shade - redness / 3], axis=-1).astype(np.float32)
    return cv2.multiply(example.view, np.exp(cv2.GaussianBlur(logs, (0, 0), 1)), dtype=cv2.CV_8U)


def covered(example: Example, rng: np.random.Generator) -> Example:
    """With fingers drawn over the lips. The crease between two of them would pass for a mouth."""
    view, angle, width = example.view.copy(), rng.uniform(0, np.pi), rng.uniform(12, 26)
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    skin = np.median(view[SIDE // 4 : -SIDE // 4].reshape(-1, 3), axis=0) * np.exp(rng.normal(0, TINT, 3))
    shadow = rng.uniform(0.4, 0.95) ** np.array([0.7, 1, 1])  # skin is redder where it is dark
    for finger in np.arange(-2.5, 3) + rng.uniform(-0.5, 0.5):
        middle = example.contour.mean(0) + finger * width * across + rng.normal(0, 8) * along
        ends = np.round(middle + np.outer([-1, 1], rng.uniform(40, 80) * along + rng.normal(0, 3, 2))).astype(np.int32)
        for share, colour in ((1.2, skin * shadow), (rng.uniform(0.6, 0.9), skin * rng.uniform(0.9, 1.1))):
            cv2.polylines(view, [ends], False, colour.tolist(), round(share * width), cv2.LINE_AA)
    return Example(cv2.GaussianBlur(view, (0, 0), rng.uniform(0.5, 2.5)), example.contour, NO_LIPS)


def _smooth(knots: np.ndarray) -> np.ndarray:
    return cv2.resize(knots.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
