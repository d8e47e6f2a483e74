"""An archive of a million pages: the 20,000 real ones of retrieval.py, and generated index entries.

python benchmarks/million.py WORK_FOLDER    # after retrieval.py; it needs 12 GB, and 8 GB of memory

A generated page is a document of its own, with no file. Its landmarks are those of real pages: some
that recur in several manuals as they are, and the others with signs turned. Its text is pieced
together from runs of three real words.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
import zlib
from collections import defaultdict
from itertools import batched
from pathlib import Path

import cv2
import numpy as np

import scanproof
from scanproof.archive import database, phrase_search, posting_lists, postings, tables, voting
from scanproof.archive.indexing import index_pages, tokens_on
from scanproof.archive.store import Store
from scanproof.documents import reading
from scanproof.documents.source import Page, Source
from scanproof.retrieval import phrases
from scanproof.retrieval.arrangements import KEY_BITS, arrangements, levelled_ink, word_points
from scanproof.simulation.invoices import invoice

PAGES, AT_ONCE, QUERIES, RUN = 1_000_000, 10_000, 40, 3
LANDMARKS, WORDS, PHRASED_WORDS = 340, 300, 60
TURNED = 0.15  # the chance of each sign


class Generator:
    def __init__(self, connection):
        self.rng, self.record = np.random.default_rng(0), tables.records(connection)[0]
        self.rows = connection.execute(
            "SELECT sha256, paragraphs, keys, signs FROM pages JOIN fine_print ON id = page"
        ).fetchall()
        by_document = defaultdict(list)
        for sha256, _, keys, _ in self.rows:
            by_document[sha256].append(np.frombuffer(keys, "<i4"))
        keys = np.concatenate([np.unique(np.concatenate(own)) for own in by_document.values()])
        self.keys = np.sort(keys[keys >= 0])
        self.recurs = np.append(False, np.diff(self.keys) == 0)
        self.turns = (self.rng.random((2**20, KEY_BITS)) < TURNED) @ (1 << np.arange(KEY_BITS))
        self.words = np.frombuffer(b"".join(own for _, own in tables.all_words(connection)), "u1")

    def landmarks(self, count):
        """[page, posting], with the page still 0."""
        drawn = self.rng.integers(len(self.keys), size=(count, LANDMARKS))
        turns = self.turns[self.rng.integers(len(self.turns), size=drawn.shape)]
        keys = self.keys[drawn] ^ turns * ~self.recurs[drawn]
        return keys << postings.KEY_SHIFT | drawn % 2**postings.PLACE_BITS

    def texts(self, count):
        """[page, word], and [page, posting] of as many phrases as a real page has."""
        starts = self.rng.integers(len(self.words) - RUN, size=(count, WORDS // RUN, 1))
        words = self.words[starts + np.arange(RUN)].reshape(count, -1)
        found = phrases.every(words[:, :PHRASED_WORDS].tobytes())
        order = np.argsort(found.starts)
        own = (~found.keys << postings.KEY_SHIFT | found.starts % PHRASED_WORDS)[order]
        ends = np.searchsorted(found.starts[order], np.arange(1, count) * PHRASED_WORDS)
        return words, np.split(own, ends)

    def add(self, connection, ids):
        """Gives their postings, which are not stored yet."""
        added, rows = [], defaultdict(list)
        record = self.record.model_copy(update={"file": "NAME", "pages": 1}).model_dump_json()
        for id_, landmarks, words, own in zip(
            ids, self.landmarks(len(ids)), *self.texts(len(ids)), strict=True
        ):
            added.append(own := np.concatenate([landmarks, own]) | id_ << postings.PLACE_BITS)
            sha256, name = hashlib.sha256(str(id_).encode()).hexdigest(), f"{id_}.pdf"
            _, paragraphs, _, signs = self.rows[id_ % len(self.rows)]
            text = record.replace("NAME", name).replace(self.record.sha256, sha256)
            checksum = int((np.abs(own) % postings.PRIME).sum())
            rows["documents"].append((sha256, text, tables.reversed_path(name)))
            rows["pages"].append((id_, sha256, 0, 0, checksum, paragraphs))
            rows["fine_print"].append(
                (id_, posting_lists.keys_of(own).astype("<i4").tobytes(), signs)
            )
            rows["tokens"].append((id_, zlib.compress(words.tobytes(), 0, -9)))
        for table, own in rows.items():
            marks = ", ".join("?" * len(own[0]))
            connection.executemany(f"INSERT INTO {table} VALUES ({marks})", own)
        return np.concatenate(added)


def build(work):
    folder = shutil.copytree(work / "large", work / "growing", dirs_exist_ok=True)
    with database.writing(folder) as connection:
        connection.execute("PRAGMA cache_size = -500000")
        generator = Generator(connection)
        (last,) = connection.execute("SELECT max(id) FROM pages").fetchone()
        rows = connection.execute("SELECT posting FROM postings")
        parts = [np.fromiter((posting for (posting,) in rows), np.int64)]
        connection.execute("DELETE FROM postings")
        for ids in batched(range(last + 1, PAGES + 1), AT_ONCE, strict=False):
            parts.append(generator.add(connection, ids))
        every = np.empty(sum(map(len, parts)), np.int64)
        for end in np.cumsum([len(part) for part in parts])[::-1]:
            every[end - len(parts[-1]) : end] = parts[-1]
            parts.pop()
        every.sort()
        for part in np.array_split(every, 4000):
            query = "INSERT OR IGNORE INTO postings SELECT value FROM json_each(?)"
            connection.execute(query, [json.dumps(part.tolist())])
    folder.rename(work / "million")


def milliseconds(action, items):
    """Of processor time: the median over the items."""
    times = []
    for item in items:
        start = time.process_time()
        action(item)
        times.append(time.process_time() - start)
    return 1000 * np.median(times)


def described(path):
    page = Page(Source(path, Path(path)), 0)
    ink = levelled_ink(reading.render(page))
    return arrangements(ink, word_points(ink)), tokens_on(page)


def lookups(folder, asked):
    def by_landmarks(query):
        with database.reading(folder) as connection:
            return voting.scores(connection, query[0])

    def by_text(query):
        with database.reading(folder) as connection:
            return phrase_search.shares(connection, query[1])

    firsts = []
    for search in (by_landmarks, by_text):
        firsts += [max(own, key=own.get, default=None) for own in map(search, asked)]
        print(f"  lookup {search.__name__}: {milliseconds(search, asked * 3):.1f} ms")
    return firsts


def changes(folder, scratch):
    store, read = Store(folder), []
    for number in range(20):
        (path := scratch / f"invoice-{number}.pdf").write_bytes(invoice(number))
        source = Source(path.name, path)
        read.append((source, reading.open_document(source, scratch), index_pages(source, [0])))
    names, archive = [source.name for source, *_ in read], scanproof.Archive(folder)
    print(f"  storing a page: {milliseconds(lambda own: store.put(*own), read):.1f} ms")
    print(f"  check NAME: {milliseconds(archive.check, names):.1f} ms")
    print(f"  remove: {milliseconds(archive.remove, names):.1f} ms")


def commands(folder, scans):
    """Whole processes that start cold, workers included."""
    for job in ("verify", "duplicates"):
        runs = []
        for scan in scans:
            command = [sys.executable, "-m", "scanproof", job, scan, "--archive", folder, "--json"]
            start = time.perf_counter()
            process = subprocess.Popen([*command, "--jobs", "1"], stdout=subprocess.DEVNULL)
            usage = os.wait4(process.pid, 0)[2]
            used = usage.ru_utime + usage.ru_stime
            runs.append((used, time.perf_counter() - start, usage.ru_maxrss / 1024))
        used, wall, _ = np.median(runs, axis=0)
        peak = np.max(runs, axis=0)[2]
        print(f"  {job}, one file: {used:.2f} s of CPU, {wall:.2f} s, {peak:.0f} MB a process")


def main(work):
    cv2.setNumThreads(1)
    if not (work / "million").exists():
        build(work)
    queries = json.loads((work / "queries.json").read_text())
    scans = [query["file"] for query in queries if query["group"] == "scan"][-QUERIES:]
    asked, firsts = list(map(described, scans)), []
    for folder in (work / "large", work / "million"):
        print(f"{folder.name}: {(folder / database.FILE_NAME).stat().st_size / 1e9:.2f} GB")
        firsts.append(lookups(folder, asked))
        changes(folder, work)
        commands(folder, scans[:5])
    found = [(small, large) for small, large in zip(*firsts, strict=True) if small]
    print(f"{sum(a == b for a, b in found)} of {len(found)} lookups put the same page first")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
