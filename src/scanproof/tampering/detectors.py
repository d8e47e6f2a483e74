"""Every detector of `inspect`, in the order in which they run."""

from scanproof.tampering.credentials import Credentials
from scanproof.tampering.figures.detector import Figures
from scanproof.tampering.glyphs.detector import Glyphs
from scanproof.tampering.issuers import Issuers
from scanproof.tampering.pictures import Pixels
from scanproof.tampering.protocol import Detector
from scanproof.tampering.structure.fonts import ForeignFonts
from scanproof.tampering.structure.hidden_text import HiddenText
from scanproof.tampering.structure.overlays import Overlays
from scanproof.tampering.structure.revisions import EarlierRevisions

DETECTORS: tuple[Detector, ...] = (
    Pixels(),
    Overlays(),
    HiddenText(),
    ForeignFonts(),
    EarlierRevisions(),
    Glyphs(),
    Credentials(),
    Figures(),
    Issuers(),
)
