"""The cascade from an overlay to evidence: screen, block encoder, pair network."""

import cv2
import numpy as np

from scanproof.comparison import screen
from scanproof.comparison.evidence import gather_evidence
from scanproof.comparison.observation import Observation
from scanproof.comparison.overlay import MAP_PX, Overlay
from scanproof.layout.ink import square
from scanproof.networks.pair_format import STRIDE_PX


def observe(pair: Overlay) -> Observation:
    step = STRIDE_PX // MAP_PX
    on_sheet = cv2.erode(pair.sheet.view(np.uint8), square(3))[step // 2 :: step, step // 2 :: step]
    residuals = np.where(on_sheet, screen.residuals(pair.original, pair.scan), 0)
    suspect = residuals > screen.SUSPECT
    return Observation(pair, gather_evidence(pair.original, pair.scan, suspect))
