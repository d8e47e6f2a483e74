"""What a report needs beyond the results, as plain data in the check's own folder."""

import shutil
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scanproof.documents.source import Document, Page, Source
from scanproof.report import Checked
from scanproof.report.groups import Sides
from scanproof.results import DocumentResult, Duplicates, Suspicion

Plain = dict[str, Any]
_PICTURES = ("mesh", "heat_map")


@dataclass(frozen=True)
class Exhibits:
    folder: Path
    password: str | None = None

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
        return {"parts": self._of(checked.parts), "original": self._of(original), "pages": pages}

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
        return Checked(kind.model_validate(result), self._documents(plain["parts"]), original)

    def of_duplicates(self, result: Duplicates, sides: Sequence[Sides]) -> Plain:
        rest = result.model_dump(mode="json", exclude={"pairs"})
        return rest | {"sides": [[self._of(parts) for parts in pair] for pair in sides]}

    def duplicates(self, pairs: list[Plain], plain: Plain) -> tuple[Duplicates, list[Sides]]:
        sides: list[Sides] = [(self._documents(a), self._documents(b)) for a, b in plain["sides"]]
        return Duplicates.model_validate(plain | {"pairs": pairs}), sides

    def _of(self, documents: Sequence[Document]) -> list[Plain]:
        return [
            self._of_source(own.source)
            | {"sha256": own.sha256, "size": own.size, "pages": own.page_count}
            for own in documents
        ]

    def _documents(self, plain: list[Plain]) -> list[Document]:
        return [Document(self._source(p), p["sha256"], p["size"], p["pages"]) for p in plain]

    def _of_earlier(self, finding: Suspicion) -> Plain | None:
        if not finding.earlier:
            return None
        page, box = finding.earlier
        return self._of_source(page.source) | {"index": page.index, "box": box}

    def _of_source(self, source: Source) -> Plain:
        """An archived original is copied, so that the review outlasts its removal."""
        path = source.path
        if not path.is_relative_to(self.folder):
            path = self.folder / "files" / source.path.name
            if not path.exists():
                shutil.copyfile(source.path, path)
        return {"name": source.name, "path": path.relative_to(self.folder).as_posix()}

    def _source(self, plain: Plain) -> Source:
        return Source(plain["name"], self.folder / plain["path"], self.password)
