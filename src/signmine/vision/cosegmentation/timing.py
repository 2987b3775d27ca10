"""Find the offset in time: the number of frames by which the clean copy is ahead. Both come as thumbnails."""

import numpy as np
import scipy.fft
from scipy.signal import correlate, find_peaks

from signmine.signals import FPS

STRETCH = 30 * FPS  # frames that share an offset. It changes where one copy has a break that the other lacks.
GUESSES = 6
LEAST_AGREEMENT = 0.25  # correlation of the two copies' changes; unrelated stretches reach about 0.1
LARGEST_CHANGE = 8.0  # grey levels. All cuts look alike, so they must not outweigh the movement between them.
NOISE = 0.1  # grey levels


def guess_offsets(signed: np.ndarray, clean: np.ndarray) -> list[int]:
    """The likeliest first, by how much the whole picture changes. That holds however the copy is framed."""
    activity = [np.sqrt(np.abs(_changes(own, 255)).mean(1)) for own in (clean, signed)]
    scores = correlate(*(np.diff(own, prepend=own[:1]) for own in activity))
    peaks = find_peaks(np.pad(scores, 1, constant_values=-np.inf), distance=FPS)[0] - 1
    return (peaks[np.argsort(-scores[peaks])[:GUESSES]] - len(signed) + 1).tolist()


def fit_offsets(signed: np.ndarray, clean: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each STRETCH, its offset and whether that is sure. The copy has been placed, so cells can be compared.

    A stretch that is not sure, because nothing moves in it or the copy lacks it, takes the nearest sure offset.
    """
    size = scipy.fft.next_fast_len(len(clean) + STRETCH, real=True)
    theirs = _changes(_halved(clean))
    spectrum = scipy.fft.rfft(theirs, size, axis=0)
    energy = np.cumsum(np.append(0, (theirs**2).sum(1)), dtype=float)
    offsets, agreements = [], []
    for first in range(0, len(signed), STRETCH):
        first = max(min(first, len(signed) - STRETCH), 0)  # the last is as long as the others
        ours = _changes(_halved(signed[first : first + STRETCH]))
        products = scipy.fft.irfft((spectrum * scipy.fft.rfft(ours, size, axis=0).conj()).sum(1), size)
        places = np.arange(1 - len(ours), len(clean))
        energies = energy[(places + len(ours)).clip(max=len(clean))] - energy[places.clip(0)]
        floor = NOISE**2 * ours.size
        scores = products[places] / np.sqrt((energies + floor) * ((ours**2).sum() + floor))
        offsets.append(places[scores.argmax()] - first)
        agreements.append(scores.max())
    sure = np.array(agreements) > LEAST_AGREEMENT
    nearest = np.where(sure, np.abs(np.arange(len(sure)) - np.arange(len(sure))[:, None]), len(sure)).argmin(1)
    return np.array(offsets)[nearest], sure


def _halved(thumbnails: np.ndarray) -> np.ndarray:
    frames, rows, columns = thumbnails.shape
    return thumbnails.reshape(frames, rows // 2, 2, columns // 2, 2).mean((2, 4), dtype=np.float32)


def _changes(thumbnails: np.ndarray, largest: float = LARGEST_CHANGE) -> np.ndarray:
    """(frames, cells)."""
    cells = thumbnails.reshape(len(thumbnails), -1).astype(np.float32)
    return np.diff(cells, axis=0, prepend=cells[:1]).clip(-largest, largest)
