"""False alarms of the PDF structure checks on real, unedited manuals, or on the PDFs given."""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from manuals import every_manual

from scanproof.documents import pdf
from scanproof.documents.source import Page, Source
from scanproof.tampering import structure
from scanproof.tampering.outcomes import Examination
from scanproof.tampering.structure.revisions import earlier_revisions
from scanproof.tampering.structure.sheet import Sheet

counts = Counter()
for path in map(Path, sys.argv[1:]) if sys.argv[1:] else every_manual():
    source, found = Source(str(path), path), Examination()
    with tempfile.TemporaryDirectory() as scratch, pdf.opened(source) as document:
        earlier = earlier_revisions(source, Path(scratch))
        for index in range(len(document)):
            before = len(found.clues)
            with closing(document[index]) as loaded:
                structure.examine(Page(source, index), Sheet(loaded), earlier, found)
            for clue in found.clues[before : before + 1]:
                print(path, index + 1, *clue.reasons.items(), flush=True)
            counts.update({"pages": 1, "pages flagged": len(found.clues) > before})
    counts.update({"files": 1, "files flagged": bool(found.clues)})
print(dict(counts))
