"""The peer: Tesseract on each scanned page, then a word diff against the original's text."""

import difflib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pypdfium2


def read(jpeg):
    # One thread for each process and one process for each core is Tesseract's quickest setting.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", "stdin", "stdout", "--dpi", "300"]
    done = subprocess.run(command, input=jpeg, env=environment, capture_output=True, check=True)
    return done.stdout.decode().split()


def main(original, scan):
    jpegs = (bytes(next(page.get_objects()).get_data()) for page in pypdfium2.PdfDocument(scan))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        pages = zip(pypdfium2.PdfDocument(original), threads.map(read, jpegs), strict=True)
        diffs = [
            difflib.SequenceMatcher(
                None, page.get_textpage().get_text_range().split(), words, False
            )
            for page, words in pages
        ]
    print(sum(step[0] != "equal" for diff in diffs for step in diff.get_opcodes()))


if __name__ == "__main__":
    main(*sys.argv[1:])
