"""Run as a script: makes one change to copies of an archive, each stopped at a later point.

crashing.py kill|full add|withdraw|remove|migrate ARCHIVE FILE OUTPUT
"""

import itertools
import os
import resource
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path

from scanproof import ScanproofError
from scanproof.archive.indexing import index_pages
from scanproof.archive.store import Store
from scanproof.documents.reading import open_document
from scanproof.documents.source import Source


def kill_at(line):
    lines, visits = itertools.count(), Counter()

    def trace(frame, event, _):
        if Path(frame.f_code.co_filename).parent.name != "archive" or "<" in frame.f_code.co_name:
            return None
        visits[place := (frame.f_code, frame.f_lineno, event)] += 1
        # A loop over a page's postings would give thousands of stops that are all alike.
        if event == "line" and visits[place] <= 2 and next(lines) == line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)


def fill_at(kilobytes):
    resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)


def main(failure, change, archive, file, output):
    source = Source(file, Path(file))
    document = open_document(source, Path(output))
    pages = index_pages(source, range(document.page_count))
    for point in itertools.count():
        store = Store(shutil.copytree(archive, Path(output, str(point))))
        if not os.fork():
            {"kill": kill_at, "full": fill_at}[failure](point)
            try:
                if change == "add":
                    store.put(source, document, pages)
                elif change == "withdraw":
                    store.set_withdrawn(file, True)
                elif change == "remove":
                    store.remove(file)
                else:
                    store.records()
            except ScanproofError:
                os._exit(2)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.wait()[1])
        assert status in (0, {"kill": -signal.SIGKILL, "full": 2}[failure])
        if status == 0:
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
