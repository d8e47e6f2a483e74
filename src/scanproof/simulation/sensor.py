"""What a scanner's or a camera's optics and firmware do to a sheet."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from scanproof.pixels import Array, Picture
from scanproof.simulation import SHEET_DPI
from scanproof.simulation.fields import blurred, per_channel, pick, smooth_noise, to_bytes

Mode = Literal["grey", "threshold", "dither"]


@dataclass(frozen=True)
class Sensor:
    dpi: tuple[float, float] = (300, 300)
    blur_px: float = 0.8  # at SHEET_DPI
    shake_px: float = 0.0
    noise: float = 0.012
    denoise: bool = False
    sharpen: float = 0.4
    gamma: float = 1.0
    black: float = 0.05  # reflectance that comes out black
    white: float = 1.0  # and white
    mode: Mode = "grey"
    threshold: float = 0.55
    jpeg_quality: int = 80  # 0 saves without loss

    @classmethod
    def scanner(cls, rng: Generator) -> Sensor:
        dpi = pick(rng, [300, 300, 300, 300, 200, 200, 150])
        modes: list[Mode] = ["grey", "grey", "grey", "threshold", "threshold", "dither"]
        mode = pick(rng, modes)
        dpi = dpi if mode == "grey" else max(dpi, 200)
        return cls(
            dpi=(dpi, dpi),
            blur_px=rng.uniform(0.4, 1.25),
            noise=rng.uniform(0.002, 0.035),
            sharpen=pick(rng, [0, 0.5, 1.2]) * rng.random(),
            gamma=float(np.exp(rng.normal(0, 0.22))),
            black=rng.uniform(-0.15, 0.25),
            white=rng.uniform(0.8, 1.05 if mode == "grey" else 0.95),
            mode=mode,
            threshold=rng.uniform(0.42, 0.76),
            jpeg_quality=pick(rng, [0, 35, 50, 65, 75, 85, 92]) if mode == "grey" else 0,
        )

    @classmethod
    def camera(cls, rng: Generator) -> Sensor:
        dpi = rng.uniform(125, 260)
        return cls(
            dpi=(dpi, dpi * rng.uniform(0.8, 1.0)),
            blur_px=rng.uniform(0.7, 1.8),
            shake_px=pick(rng, [0, 0, 0, 4]) * rng.random(),
            noise=rng.uniform(0.004, 0.03),
            denoise=rng.random() < 0.6,
            sharpen=rng.uniform(0, 1.6),
            gamma=float(np.exp(rng.normal(0, 0.2))),
            black=rng.uniform(-0.25, 0.12),
            white=rng.uniform(1.1, 1.5),
            jpeg_quality=int(rng.integers(55, 96)),
        )

    @property
    def softness_px(self) -> float:
        """The deviation of the Gaussian that blurs about as much as optics and sampling do."""
        sampling = 0.5 * SHEET_DPI / min(self.dpi)
        return float(np.linalg.norm([self.blur_px, sampling, 0.29 * self.shake_px]))

    def capture(self, sheet: Array, rng: Generator) -> Picture:
        image = self._shaken(blurred(sheet, self.blur_px), rng)
        x_scale, y_scale = (dpi / SHEET_DPI for dpi in self.dpi)
        image = cv2.resize(image, None, fx=x_scale, fy=y_scale, interpolation=cv2.INTER_AREA)
        image = image + self.noise * per_channel(smooth_noise(rng, image.shape, 1), image)
        if self.denoise:
            image = cv2.bilateralFilter(image, 5, 3 * self.noise, 1.5)
        image = image + self.sharpen * (image - blurred(image, 1.3))
        image = np.clip((image - self.black) / (self.white - self.black), 0, 1) ** self.gamma
        return self._saved(to_bytes(image))

    def _shaken(self, image: Array, rng: Generator) -> Array:
        if not self.shake_px:
            return image
        angle, reach = rng.uniform(0, np.pi), int(self.shake_px / 2) + 1
        steps = np.linspace(-self.shake_px / 2, self.shake_px / 2, 16)
        path = np.rint(reach + np.outer([np.sin(angle), np.cos(angle)], steps)).astype(int)
        kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
        np.add.at(kernel, tuple(path), 1 / len(steps))
        return cv2.filter2D(image, -1, kernel)

    def _saved(self, image: Picture) -> Picture:
        if self.mode == "threshold":
            return (image > 255 * self.threshold).astype(np.uint8) * 255
        if self.mode == "dither":
            return np.asarray(Image.fromarray(image).convert("1").convert("L"))
        if not self.jpeg_quality:
            return image
        _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_UNCHANGED))
