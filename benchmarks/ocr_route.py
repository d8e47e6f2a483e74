"""The peers: OCR of each scanned page, then a word diff against the original's text.

Prints the words that stand at each place that differs, as JSON.
"""

import argparse
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
from rapidfuzz.distance import Levenshtein


def read(jpeg):
    # One thread for each process and one process for each core is Tesseract's quickest setting.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", "stdin", "stdout", "--dpi", "300"]
    done = subprocess.run(command, input=jpeg, env=environment, capture_output=True, check=True)
    return done.stdout.decode().split()


def by_tesseract(jpegs):
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        return [" ".join(words) for words in threads.map(read, jpegs)]


def by_rapidocr(jpegs):
    """With its defaults, which are the models in its own package."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})
    return [" ".join(engine(jpeg).txts or ()) for jpeg in jpegs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original")
    parser.add_argument("scan")
    parser.add_argument("--rapidocr", action="store_true", help="in place of Tesseract")
    args = parser.parse_args()
    original, scan = (pypdfium2.PdfDocument(name) for name in (args.original, args.scan))
    jpegs = (bytes(next(page.get_objects()).get_data()) for page in scan)
    now = " ".join((by_rapidocr if args.rapidocr else by_tesseract)(jpegs)).split()
    before = " ".join(page.get_textpage().get_text_range() for page in original).split()
    steps = (step for step in Levenshtein.opcodes(before, now) if step.tag != "equal")
    print(json.dumps([" ".join(now[step.dest_start : step.dest_end]) for step in steps]))


if __name__ == "__main__":
    main()
