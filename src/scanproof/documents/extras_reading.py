"""Having the workers read the extras of many pages, in a few tasks for each file."""

import math
from concurrent.futures import Future
from itertools import groupby

from scanproof.documents import tasks
from scanproof.documents.extras import Extras, unread
from scanproof.documents.source import Page
from scanproof.errors import UnreadableError, WorkerError
from scanproof.workers import Workers

_FEWEST_PAGES_A_TASK, _MOST_PAGES_A_TASK = 8, 50  # each task opens the file, and has a time limit


class ExtrasReading:
    """Starts to read the pages' extras, so that they are ready when the job's own work is."""

    def __init__(self, workers: Workers, pages: dict[int, Page]) -> None:
        size = math.ceil(len(pages) / workers.jobs)
        size = min(max(size, _FEWEST_PAGES_A_TASK), _MOST_PAGES_A_TASK)
        self._running: list[tuple[list[int], Future[list[Extras]]]] = []
        for source, group in groupby(pages, lambda key: pages[key].source):
            keys = list(group)
            for some in (keys[start : start + size] for start in range(0, len(keys), size)):
                indices = [pages[key].index for key in some]
                self._running.append((some, workers.submit(tasks.extras, source, indices)))

    def result(self) -> dict[int, Extras]:
        """Under the keys that the pages were given with."""
        found: dict[int, Extras] = {}
        for keys, future in self._running:
            try:
                found.update(zip(keys, future.result(), strict=True))
            except (WorkerError, UnreadableError) as error:
                found |= dict.fromkeys(keys, unread(error.cause))
        return found
