"""False alarms of all but the pixel checks on real, unedited manuals, or on the PDFs given."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from manuals import every_manual

from scanproof.documents import pdf
from scanproof.documents.source import Page, Source
from scanproof.tampering.detectors import DETECTORS
from scanproof.tampering.outcomes import Examination
from scanproof.tampering.page import across_pages
from scanproof.tampering.pictures import Pixels
from scanproof.tampering.structure.revisions import earlier_revisions
from scanproof.tampering.view import viewed

counts = Counter()
for path in map(Path, sys.argv[1:]) if sys.argv[1:] else every_manual():
    source = Source(str(path), path)
    with tempfile.TemporaryDirectory() as scratch, pdf.opened(source) as document:
        earlier = earlier_revisions(source, Path(scratch))
        pages = {index: Page(source, index) for index in range(len(document))}
        found = {index: Examination() for index in pages}
        for index, own in found.items():
            with viewed(pages[index], earlier) as view:
                for number, detector in enumerate(DETECTORS):
                    is_skipped = isinstance(detector, Pixels) or detector.obstacle(view)
                    if not is_skipped and (kept := detector.on_page(view, own)) is not None:
                        own.kept[number] = kept
    if kept := {index: own.kept for index, own in found.items() if own.kept}:
        for index, more in across_pages(pages, kept).items():
            found[index].add(more)
    flagged = {index: own.clues[0] for index, own in found.items() if own.clues}
    for index, clue in flagged.items():
        print(path, index + 1, *clue.reasons.items(), flush=True)
    counts.update({"pages": len(pages), "pages flagged": len(flagged)})
    counts.update({"files": 1, "files flagged": bool(flagged)})
print(dict(counts))
