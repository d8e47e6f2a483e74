"""The model file: versioned JSON, with the figures that were measured when it was fitted."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from scanproof.advice import Advice
from scanproof.errors import ScanproofError
from scanproof.outputs import check_replaceable, replacing
from scanproof.results import AgeSkill

FORMAT = 2  # 1 differs only in how `specimens.py` measures its blocks
TRAITS, PATTERNS = 18, 256


class Reference(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    file: str
    page: int
    value: int | str
    traits: list[float | None] = Field(min_length=TRAITS, max_length=TRAITS)
    blocks: list[list[int]]
    """The roots of the histograms, in thousandths. Empty unless the method is `texture`."""


class StoredModel(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    content: Literal["scanproof age model"] = "scanproof age model"
    format: int = FORMAT
    skill: AgeSkill
    farthest: float
    """A page that is farther than this from every reference is unlike them all."""
    references: list[Reference] = Field(min_length=2)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        kind = int if self.skill.error_years is not None else str
        is_texture = self.skill.method == "texture"
        for own in self.references:
            if (
                not isinstance(own.value, kind)
                or bool(own.blocks) != is_texture
                or any(len(b) != PATTERNS for b in own.blocks)
            ):
                raise ValueError("a reference does not fit the model")
        return self

    def save(self, path: Path) -> None:
        check_model_path(path)
        with replacing(path) as temporary:
            temporary.write_text(self.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        remedy = Advice.MAKE_AGE_MODEL
        try:
            fields = json.loads(path.read_bytes())
            if fields["content"] == "scanproof age model" and fields["format"] > FORMAT:
                cause = (
                    f"{path} has format {fields['format']}, and this scanproof reads up to {FORMAT}"
                )
                raise ScanproofError(cause, "Upgrade scanproof.")
            return cls.model_validate(fields)
        except OSError as error:
            raise ScanproofError(f"{path} cannot be read ({error.strerror})", remedy) from error
        except (ValidationError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise ScanproofError(f"{path} is no age model, or is damaged", remedy) from error


def check_model_path(path: Path) -> None:
    if not path.parent.is_dir():
        raise ScanproofError(f"the folder of {path} does not exist", "Create it first.")
    check_replaceable(path, "model", _is_model)


def _is_model(path: Path) -> bool:
    try:
        StoredModel.load(path)
    except ScanproofError:
        return False
    return True
