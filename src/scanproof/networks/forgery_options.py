"""The variants in which the forgery network can be built."""

from enum import StrEnum


class Size(StrEnum):
    COMPACT = "compact"
    PAPER = "paper"


class Fusion(StrEnum):
    """Which stream gets the DCT features; the other gets the pixels."""

    DCT_TRANSFORMER = "dct-transformer"
    DCT_CONVOLUTION = "dct-convolution"
    JOINT = "joint"
