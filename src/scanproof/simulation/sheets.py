"""Genuine sheets of many kinds, as a device sees them before it compresses anything."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from scanproof.layout.ink import resized
from scanproof.pixels import Array, Grey, Picture, Rect
from scanproof.simulation import lighting, pen, typefaces
from scanproof.simulation.fields import blurred, coordinates, pick, smooth_noise, to_bytes
from scanproof.simulation.printer import Printer, add_dust
from scanproof.simulation.sensor import Sensor
from scanproof.simulation.wear import wear


def sheet_of(
    page: Grey, rng: Generator, inks: Array | None = None, *, is_worn: bool = False
) -> Picture:
    """`page` is at SHEET_DPI. `inks` is the share of each colour that its print absorbs."""
    if rng.random() < 0.07:  # a screenshot or an export, which never was on paper
        return cv2.cvtColor(resized(page, rng.uniform(0.45, 1)), cv2.COLOR_GRAY2RGB)
    sheet = _till_roll(page, rng) if rng.random() < 0.4 else Printer.random(rng).print(page, rng)
    return _captured(sheet, rng, inks, is_worn)


def office_scan(page: Grey, rng: Generator, inks: Array | None = None) -> Picture:
    """As `sheet_of`, but fresh from a good printer and scanner: print nearly as crisp as typing."""
    spread_px, density, roughness = _between(rng, (-0.2, 0.4), (0.8, 0.98), (0, 0.08))
    printer = Printer(spread_px, screen_strength=0, density=density, roughness=roughness)
    sheet = add_dust(printer.print(page, rng), rng, 3)
    sheet = sheet * (1 + rng.uniform(0, 0.008) * smooth_noise(rng, page.shape, rng.uniform(2, 6)))
    colour = 1 - (1 - sheet[..., None]) * (np.ones(3, np.float32) if inks is None else inks)
    for _ in range(pick(rng, [0, 1, 2])):
        _write_on(colour, rng)
    colour = _turned(colour * rng.uniform(0.96, 1, 3).astype(np.float32), rng.normal(0, 0.3))
    dpi, blur_px, noise = _between(rng, (150, 280), (0.3, 0.8), (0.001, 0.008))
    sharpen, white = _between(rng, (0, 0.8), (0.94, 1.04))
    sensor = Sensor((dpi, dpi), blur_px, noise=noise, sharpen=sharpen, white=white, jpeg_quality=0)
    return sensor.capture(colour, rng)


def _between(rng: Generator, *ranges: tuple[float, float]) -> list[float]:
    return [rng.uniform(*ends) for ends in ranges]


def _turned(sheet: Array, degrees: float) -> Array:
    height, width = sheet.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(sheet, turn, (width, height), borderMode=cv2.BORDER_REFLECT)


def _captured(sheet: Array, rng: Generator, inks: Array | None, is_worn: bool) -> Picture:
    """A printed sheet's reflectance, handled and written on, through a scanner or a camera."""
    shape = sheet.shape
    sheet = add_dust(sheet, rng, pick(rng, [3, 10, 40]))
    if rng.random() < 0.3:
        sheet = sheet * (1 - rng.uniform(0.02, 0.12) * blurred(1 - sheet[::-1, ::-1], 2))
    for _ in range(pick(rng, [0, 0, 1, 3])):
        sheet = sheet * lighting.crease(rng, shape)
    sheet = sheet * (1 + rng.uniform(0, 0.012) * smooth_noise(rng, shape, rng.uniform(2, 9)))
    absorbed = np.ones(3) if rng.random() < 0.7 else rng.uniform(0.55, 1, 3)
    colour = 1 - (1 - sheet[..., None]) * (absorbed.astype(np.float32) if inks is None else inks)
    for _ in range(pick(rng, [0, 0, 1, 2, 4])):
        _write_on(colour, rng)
    if is_worn:
        wear(colour, rng)
    is_photo = rng.random() < 0.3
    if is_photo:
        colour *= lighting.shadow(rng, shape)[..., None]
    colour *= rng.uniform(pick(rng, [0.97, 0.97, 0.82]), 1, 3).astype(np.float32)
    colour = _turned(colour, rng.normal(0, 0.8))
    sensor = Sensor.camera(rng) if is_photo else Sensor.scanner(rng)
    return replace(sensor, mode="grey", jpeg_quality=0).capture(colour, rng)


def readjusted(sheet: Picture, rng: Generator) -> Picture:
    """The same sheet from another device: size, sharpness, levels, noise and colour differ."""
    picture = resized(sheet, float(np.clip(rng.lognormal(-0.1, 0.3), 0.5, 1.4)))
    if rng.random() < 0.5:
        amount = rng.uniform(-0.8, 1.5)
        soft = blurred(picture, rng.uniform(0.7, 2))
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    if rng.random() < 0.5:
        noise = rng.integers(0, 256, picture.shape, np.uint8)
        strength = rng.uniform(0.005, 0.05)
        noise = blurred(noise, rng.uniform(0.4, 1))
        picture = cv2.addWeighted(picture, 1, noise, strength * 2, -strength * 255)
    paper = float(np.percentile(picture[::9, ::9], 70))
    # Many scanners and apps push the paper to pure white.
    white = paper * pick(rng, [rng.uniform(0.85, 1), rng.uniform(0.97, 1.03), rng.uniform(1, 1.3)])
    black = rng.uniform(-0.35, 0.3) * paper
    levels = np.clip((np.arange(256)[:, None] - black) / max(white - black, 1), 0, 1)
    gamma = rng.lognormal(0, 0.25) * rng.lognormal(0, pick(rng, [0, 0.03, 0.1]), 3)
    picture = cv2.LUT(picture, to_bytes(levels**gamma)[None])
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if rng.random() < 0.35 else picture


def _till_roll(page: Grey, rng: Generator) -> Array:
    """Thermal or dot-matrix print: coarse dots, streaks from dead pins, and fading."""
    pitch = rng.uniform(1.4, 3.2), rng.uniform(1.4, 3.6)
    coarse = cv2.resize(page, None, fx=1 / pitch[0], fy=1 / pitch[1], interpolation=cv2.INTER_AREA)
    dots = (coarse < rng.uniform(100, 170)).astype(np.float32)
    ink = cv2.resize(dots, page.shape[::-1], interpolation=cv2.INTER_NEAREST)
    if rng.random() < 0.35:
        x, y = coordinates(page.shape)
        ink *= 0.75 - 0.2 * (np.cos(x * 2 * np.pi / pitch[0]) + np.cos(y * 2 * np.pi / pitch[1]))
    streaks = smooth_noise(rng, (2, page.shape[1]), rng.uniform(2, 8))[:1]
    strength = rng.uniform(0.45, 1) + rng.uniform(0, 0.12) * streaks
    strength = strength + rng.uniform(0, 0.2) * smooth_noise(rng, page.shape, rng.uniform(60, 400))
    strength += rng.uniform(0, 0.2) * smooth_noise(rng, page.shape, 2)
    return np.asarray(1 - blurred(ink, 0.6) * strength.clip(0, 1), np.float32)


def _write_on(sheet: Array, rng: Generator) -> None:
    """Pen, stamp or highlighter: none of these is an edit of the file."""
    left, top = rng.uniform(0, np.subtract(sheet.shape[1::-1], (420, 240)))
    part = sheet[Rect.sized(left, top, 420, 240).window]
    box = Rect.sized(40, 70, rng.uniform(80, 320), rng.uniform(35, 90))
    word = typefaces.random_word(rng, typefaces.LATIN)
    font = typefaces.load(pick(rng, typefaces.styles(pick(rng, typefaces.HANDWRITING))), box.height)
    absorbed = pick(rng, [(0.85, 0.8, 0.3), (0.9, 0.9, 0.9), (0.1, 0.8, 0.75), (0.5, 0.5, 0.5)])
    match pick(rng, ["strokes", "strokes", "word", "stamp", "highlighter"]):
        case "strokes":
            strokes = pick(rng, [pen.cursive, pen.ring, pen.tick, pen.capitals])(rng, box)
            coverage = pen.drawn(strokes, part.shape, int(rng.integers(2, 6)))
        case "word":
            coverage = pen.written(rng, word, font, box, part.shape)
        case "stamp":
            coverage = pen.stamp(rng, word.upper(), font, box, part.shape)
        case _:
            coverage = blurred(pen.drawn(pen.strike(rng, box), part.shape, 45), 2)
            absorbed = pick(rng, [(0, 0.03, 0.7), (0, 0.6, 0.2), (0.5, 0, 0.6), (0, 0.3, 0.7)])
    part *= 1 - coverage[..., None] * np.array(absorbed, np.float32)
