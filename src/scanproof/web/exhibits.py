"""What a report needs beyond the results, as plain data in the check's own folder."""

import shutil
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scanproof.documents.source import Document, Page, Source
from scanproof.report import Checked, summary
from scanproof.report.groups import Sides
from scanproof.report.record import program_with_weights
from scanproof.results import DocumentResult, Duplicates, Suspicion

Plain = dict[str, Any]
RELEASED = "scanproof 0.1.0"  # which did not store its own name
_PICTURES = ("mesh", "heat_map")


@dataclass(frozen=True)
class Exhibits:
    folder: Path
    passwords: Mapping[Path, str] = field(default_factory=dict)

    def of_checked(self, checked: Checked) -> Plain:
        pages = [
            {
                name: b64encode(data).decode()
                for name in _PICTURES
                if (data := getattr(page, name, None))
            }
            | {
                "earlier": [
                    self._of_earlier(f) if isinstance(f, Suspicion) else None for f in page.findings
                ]
            }
            for page in checked.result.pages
        ]
        original = [checked.original] if checked.original else []
        return {
            "parts": self._of(checked.parts),
            "original": self._of(original),
            "pages": pages,
            "program": summary.program(checked.result),
        }

    def checked(self, kind: type[DocumentResult], result: Plain, plain: Plain) -> Checked:
        for page, own in zip(result["pages"], plain["pages"], strict=True):
            page |= {name: b64decode(own[name]) for name in _PICTURES if name in own}
            for finding, earlier in zip(page["findings"], own["earlier"], strict=True):
                if earlier:
                    finding["earlier"] = (
                        Page(self._source(earlier), earlier["index"]),
                        tuple(earlier["box"]),
                    )
        original = next(iter(self._documents(plain["original"])), None)
        return Checked(
            kind.model_validate(result),
            self._documents(plain["parts"]),
            original,
            plain.get("program", RELEASED),
        )

    def of_duplicates(self, result: Duplicates, sides: Sequence[Sides]) -> Plain:
        rest = result.model_dump(mode="json", exclude={"pairs"})
        rest["program"] = program_with_weights()
        return rest | {"sides": [[self._of(parts) for parts in pair] for pair in sides]}

    def duplicates(self, pairs: list[Plain], plain: Plain) -> tuple[Duplicates, list[Sides], str]:
        sides: list[Sides] = [(self._documents(a), self._documents(b)) for a, b in plain["sides"]]
        return (
            Duplicates.model_validate(plain | {"pairs": pairs}),
            sides,
            plain.get("program", RELEASED),
        )

    def sources(self, plain: object) -> Iterator[Source]:
        """Every file that is named anywhere in it."""
        if isinstance(plain, dict) and "path" in plain:
            yield self._source(plain)
        elif isinstance(plain, dict | list):
            for part in plain.values() if isinstance(plain, dict) else plain:
                yield from self.sources(part)

    def _of(self, documents: Sequence[Document]) -> list[Plain]:
        return [
            self._of_source(own.source)
            | {"sha256": own.sha256, "size": own.size, "pages": own.page_count}
            | {"docx": own.docx and self._kept(own.docx)}
            for own in documents
        ]

    def _documents(self, plain: list[Plain]) -> list[Document]:
        return [
            Document(
                self._source(own),
                own["sha256"],
                own["size"],
                own["pages"],
                docx=own.get("docx") and self.folder / own["docx"],
            )
            for own in plain
        ]

    def _of_earlier(self, finding: Suspicion) -> Plain | None:
        if not finding.earlier:
            return None
        page, box = finding.earlier
        return self._of_source(page.source) | {"index": page.index, "box": box}

    def _of_source(self, source: Source) -> Plain:
        return {"name": source.name, "path": self._kept(source.path)}

    def _kept(self, path: Path) -> str:
        """An archived original is copied, so that the review outlasts its removal."""
        own = path if path.is_relative_to(self.folder) else self.folder / "files" / path.name
        if not own.exists():
            shutil.copyfile(path, own)
        return own.relative_to(self.folder).as_posix()

    def _source(self, plain: Plain) -> Source:
        path = self.folder / plain["path"]
        return Source(plain["name"], path, self.passwords.get(path))
