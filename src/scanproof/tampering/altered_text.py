"""The altered-text classifier of Nandanwar et al. (2020), for a crop of a word or a line."""

import cv2
import numpy as np

from scanproof.networks import runner
from scanproof.networks.weights import Network
from scanproof.pixels import Array, Grey, Rect

BINS = 25
MAP_HEIGHT, MAP_WIDTH = 48, 128
MARGIN_PX = 6  # around the text, so that the crop holds the edge of a pasted patch
_TALLEST_PX, _WIDEST_PX = 200, 800  # of a larger place, a line's worth says as much


def logit(crop: Grey) -> float:
    """Above 0 if the text looks pasted or typed in."""
    inputs = {name: array[None] for name, array in features(crop).items()}
    return float(runner.run_named(Network.ALTERED_TEXT, inputs)[0, 0])


def crop_around(page: Grey, text: Rect) -> Grey:
    return page[text.grown(MARGIN_PX).window][:_TALLEST_PX, :_WIDEST_PX]


def features(crop: Grey) -> dict[str, Array]:
    """The paper's 6 measures and 3 histograms, and the start of the images that they count."""
    crop = cv2.copyMakeBorder(crop, 0, len(crop) % 2, 0, crop.shape[1] % 2, cv2.BORDER_REPLICATE)
    fused = fused_image(crop)
    residual = cv2.absdiff(crop, fused)
    quality = [m for edges in (_canny, _sobel) for m in _likeness(edges(crop), edges(fused))]
    of_input, of_fused, of_residual = map(_histogram, (crop, fused, residual))
    maps = np.stack([crop, fused, residual])[:, :MAP_HEIGHT, :MAP_WIDTH]
    missing = (0, 0), (0, MAP_HEIGHT - maps.shape[1]), (0, MAP_WIDTH - maps.shape[2])
    return {
        "quality": np.array(quality, np.float32),
        "histograms": np.stack([of_fused, of_residual, np.abs(of_input - of_fused)]),
        "maps": np.pad(maps, missing, "symmetric"),
    }


def fused_image(crop: Grey) -> Grey:
    """The mean of the Laplacians of what the positive and the negative DCT coefficients give.

    Without the clipping to the image's range, this would be half the Laplacian of the input.
    """
    spectrum = cv2.dct(crop.astype(np.float32))
    halves = (cv2.idct(part).clip(0, 255) for part in (spectrum.clip(0), spectrum.clip(None, 0)))
    first, second = (cv2.convertScaleAbs(cv2.Laplacian(half, cv2.CV_32F)) for half in halves)
    return cv2.addWeighted(first, 0.5, second, 0.5, 0)


def _canny(image: Grey) -> Grey:
    return cv2.Canny(image, 50, 150)


def _sobel(image: Grey) -> Grey:
    return cv2.convertScaleAbs(
        cv2.magnitude(*(cv2.Sobel(image, cv2.CV_32F, *d) for d in ((1, 0), (0, 1)))), alpha=0.25
    )


def _likeness(first: Grey, second: Grey) -> tuple[float, float, float]:
    """MSE, PSNR in units of 10 dB, and SSIM, on values from 0 to 1."""
    a, b = first / np.float32(255), second / np.float32(255)
    error = float(np.square(a - b).mean())
    mean_a, mean_b, aa, bb, ab = (cv2.blur(m, (7, 7)) for m in (a, b, a * a, b * b, a * b))
    squares, product = mean_a**2 + mean_b**2, mean_a * mean_b
    similarity = (2 * product + 1e-4) * (2 * (ab - product) + 9e-4)
    similarity /= (squares + 1e-4) * (aa + bb - squares + 9e-4)
    return error, -float(np.log10(error + 1e-5)), float(similarity.mean())


def _histogram(image: Grey) -> Array:
    return np.asarray(cv2.calcHist([image], [0], None, [BINS], [0, 256]).ravel() / image.size)
