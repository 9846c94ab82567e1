"""The sums of `stimforge features` in NumPy, in the same order. Usage: SET OUT.csv"""

import csv
import functools
import sys
from pathlib import Path

import cv2
import numpy as np


@functools.cache
def layout(height, width, pixels_per_degree):
    """What is the same for every image of one size."""
    down, across = np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width)[None, :]
    frequency = np.sqrt(down**2 + across**2)
    copies = np.broadcast_to(np.where((across == 0) | (across == 0.5), 1.0, 2.0), frequency.shape)
    orientation = np.round(np.arctan2(across, down) / (np.pi / 4)).astype(int) % 4
    band = np.digitize(frequency * pixels_per_degree, [0.5, 1, 2, 4, 8, 16])
    parts = np.where(frequency < 0.5, 4 * band + orientation, 28).ravel()
    rings = (frequency * min(height, width) + 0.5).astype(int).ravel()
    laplacian = 2 * np.cos(2 * np.pi * down) + 2 * np.cos(2 * np.pi * across) - 4
    laplacian[0, 0] = 1
    turns = [((1 - np.exp(2j * np.pi * axis)) / laplacian).astype(np.complex64) for axis in (down, across)]
    return copies.astype(np.float32), parts, rings, np.bincount(rings, copies.ravel()), turns


def spectral(gray, pixels_per_degree):
    copies, parts, rings, ring_bins, turns = layout(*gray.shape, pixels_per_degree)
    spectrum = np.fft.rfft2(gray)
    magnitude = np.abs(spectrum)
    mean = (copies * magnitude).sum(dtype=float) / gray.size
    sd = np.sqrt((copies * magnitude**2).sum(dtype=float) / gray.size - mean**2)
    spectrum -= np.fft.rfft(gray[-1] - gray[0]) * turns[0] + np.fft.fft(gray[:, -1] - gray[:, 0])[:, None] * turns[1]
    spectrum[0, 0] = 0
    power = (copies * (spectrum.real**2 + spectrum.imag**2)).ravel().astype(float)
    fitted = np.arange(4, min(gray.shape) // 4 + 1)
    slope = np.polyfit(np.log(fitted), np.log((np.bincount(rings, power) / ring_bins)[fitted]) / 2, 1)[0]
    energy = np.bincount(parts, power, 29)[:28].reshape(7, 4) / gray.size**2
    return [mean, sd], [slope, *energy.sum(1), *energy.sum(0), *energy.ravel()]


def boundary_contrast(gray, mask, reach):
    inside = mask >= 128
    enclosed = inside[:-2, 1:-1] & inside[2:, 1:-1] & inside[1:-1, :-2] & inside[1:-1, 2:]
    rows, columns = np.divmod(np.flatnonzero(inside[1:-1, 1:-1] & ~enclosed), mask.shape[1] - 2)
    views = (
        np.lib.stride_tricks.sliding_window_view(plane, (2 * reach + 1,) * 2)
        for plane in (np.pad(gray, reach), np.pad(mask, reach, constant_values=1))
    )
    levels, weights = (view[rows + 1, columns + 1] for view in views)
    with np.errstate(invalid="ignore"):
        near = [(levels * (weights == side)).sum((1, 2)) / (weights == side).sum((1, 2)) for side in (255, 0)]
    return np.nanmean(np.abs(near[0] - near[1]))


def edge_density(pixels):
    levels = pixels.astype(np.int32)
    across, down = levels[:, 2:] - levels[:, :-2], levels[2:] - levels[:-2]
    across, down = across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
    return np.count_nonzero(across**2 + down**2 > (8 * 0.04 * 255) ** 2) / across.size


def measure(folder, row):
    pixels, mask = (cv2.imread(str(folder / row[column]), cv2.IMREAD_GRAYSCALE) for column in ("filename", "mask"))
    gray = pixels * np.float32(1 / 255)
    scale = float(row["pixels_per_degree"])
    left, top, width, height = (float(row["box_" + name]) for name in ("x", "y", "width", "height"))
    x, y = left + width / 2, top + height / 2
    regions = [gray, gray[mask == 255], gray[mask == 0]]
    means, sds = [region.mean() for region in regions], [region.std() for region in regions]
    magnitudes, energies = spectral(gray, scale)
    least, greatest = gray.min(), gray.max()
    placement = [max(width, height) / scale, x / gray.shape[1], y / gray.shape[0]]
    eccentricity = np.hypot(x - gray.shape[1] / 2, y - gray.shape[0] / 2) / scale
    edges = [boundary_contrast(gray, mask, max(2, round(0.06 * scale))), edge_density(pixels)]
    contrast = (greatest - least) / (greatest + least)
    return [*placement, contrast, sds[0], *magnitudes, eccentricity, *means, *sds, *edges, *energies]


if __name__ == "__main__":
    imageset = Path(sys.argv[1])
    with (imageset / "manifest.csv").open(newline="") as manifest:
        np.savetxt(sys.argv[2], [measure(imageset, row) for row in csv.DictReader(manifest)], delimiter=",", header="-")
