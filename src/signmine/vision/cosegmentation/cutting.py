"""GrabCut with the clean copy's help."""

import cv2
import numpy as np

from signmine.vision.colours import colour_codes, colour_model
from signmine.vision.cosegmentation.difference import CLEAR, clamp, find_signer
from signmine.vision.cosegmentation.pairing import Pairing

MARGIN = 0.06  # of the picture's height: how far the signer may reach beyond what clearly differs
COLOUR_SAY, MOST_COLOUR = 0.6, 3.0  # the weight of the colour models' log odds, and their limit
SAME = 5  # levels of difference that speak for neither side
ALIKE_ODDS, CLEAR_ODDS = -2.5, 1.5  # log odds of the signer where the pictures are alike, and clearly differ
MOST_ODDS = 6.0
FIRMNESS = 2.0  # of the log odds, against GrabCut's fixed price for an outline
_SPREAD = 20  # levels to a unit of log odds, in the picture that OpenCV is given


def cut_out(
    signed: np.ndarray, clean: np.ndarray, differences: np.ndarray, covered: np.ndarray, pairing: Pairing
) -> np.ndarray:
    """The mask. The signer's colour model is the whole video's, and the background's comes from the clean picture.

    Where the two models can't tell the colours apart, the difference decides in their place. Where the copy has
    not `covered` the picture, the colours decide alone.
    """
    figure = find_signer(differences, pairing.usual)
    mask, (left, top, width, height), margin = (
        np.zeros(figure.shape, bool),
        cv2.boundingRect(figure),
        round(MARGIN * len(figure)),
    )
    if not width:
        return mask
    box = np.s_[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
    codes = colour_codes(signed[box])
    by_colour = np.log(pairing.colours[codes] / colour_model(colour_codes(clean[box][::2, ::2]))[codes])
    by_difference = np.interp(differences[box], [0, SAME, CLEAR], [ALIKE_ODDS, 0, CLEAR_ODDS]) * covered[box]
    odds = COLOUR_SAY * by_colour.clip(-MOST_COLOUR, MOST_COLOUR) + by_difference
    mask[box] = _graph_cut(signed[box], odds, clamp(figure[box]))
    _, labels = cv2.connectedComponents(mask.astype(np.uint8))
    return np.isin(labels, labels[figure > 0]) & mask


def _graph_cut(picture: np.ndarray, odds: np.ndarray, clamped: np.ndarray) -> np.ndarray:
    """OpenCV's GrabCut takes no costs, only Gaussians. So the log odds go in as one channel, under two Gaussians that
    differ in that channel alone. The other two channels show it the picture's edges."""
    brightness, redness, _ = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb))
    channels = cv2.merge([(128 + _SPREAD * odds.clip(-MOST_ODDS, MOST_ODDS)).astype(np.uint8), brightness, redness])
    labels = np.where(clamped, cv2.GC_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    cv2.grabCut(channels, labels, (0, 0, 0, 0), _gaussian(-1), _gaussian(1), 1, cv2.GC_EVAL_FREEZE_MODEL)
    return (labels & 1) > 0


def _gaussian(side: int) -> np.ndarray:
    """A mixture as OpenCV lays it out: five weights, five means, five covariances. Only the first is used."""
    model, variance = np.zeros((1, 65)), 2 * 60 * _SPREAD / FIRMNESS
    model[0, 0], model[0, 5:8] = 1, (128 + 60 * side, 128, 128)
    model[0, 20:29] = np.diag([variance, 1e4, 1e4]).ravel()
    return model
