"""`scanproof serve` on loopback: speed, a 200-page review, a long queue, load, and schemathesis.

Needs psutil and schemathesis. The scans are simulated.

python benchmarks/server.py [speed] [review] [queue] [load] [schema]
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import scanproof
from scanproof.simulation.contracts import random_contract

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from paper import LEASE, LEASE_PDF, reworded, saved, scans
from serving import serving

CLIENTS, REQUESTS, STORED_CHECKS = 20, 500, 5000
ORIGINAL = "lease.pdf", LEASE_PDF
SCAN = "scan.jpg", saved(scans(reworded(LEASE, "3,850", "3,650"))[0], "JPEG")


def speed(server):
    times = {"Python": [], "HTTP": []}
    with scanproof.Checker(jobs=2) as checker:
        calls = {
            "Python": lambda: checker.compare(ORIGINAL[1], SCAN[1]),
            "HTTP": lambda: server.run("compare", original=ORIGINAL, files=SCAN),
        }
        for _ in range(30):
            for name, call in calls.items():
                start = time.perf_counter()
                call()
                times[name].append(time.perf_counter() - start)
    python, http = (statistics.median(own[5:]) for own in times.values())
    print(f"Warm: {python:.3f} s in Python, {http:.3f} s over HTTP, {http / python:.2f} times")


def review(server):
    contract = edited = random_contract(np.random.default_rng(3), 1500, passages=3)
    for index in range(0, len(contract.clauses), 5):
        edited = edited.with_text(index, contract.clauses[index].text.replace("all ", "alt ", 1))
    original, scan = (("long.pdf", own.typeset()) for own in (contract, edited))
    check = server.run("compare", 100, {"pages": "1-200"}, original=original, files=scan).json()
    while check["state"] == "running":
        check = server.client.get(f"/api/checks/{check['id']}", params={"wait": 100}).json()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(f"{server.url}/checks/{check['id']}")
        page.wait_for_selector(".viewport img:visible")
        opened = time.perf_counter()
        page.keyboard.press("k")
        page.wait_for_selector(".finding.current img")
        jumped, count = time.perf_counter(), page.locator(".finding").count()
    print(f"{count} findings: open in {opened - start:.1f} s, the last in {jumped - opened:.1f} s")


def queue(_):
    """On a server of its own, with copies of one check that each have a name and a note."""
    with tempfile.TemporaryDirectory() as data:
        with serving(Path(data)) as first:
            check = first.run("compare", original=ORIGINAL, files=SCAN).json()["id"]
            decision = {"state": "confirmed", "note": "Rent lowered"}
            first.client.put(f"/api/checks/{check}/decisions/1-1-1", json=decision)
        stored = Path(data, "checks", check)
        texts = {path.name: path.read_text() for path in stored.glob("*.json")}
        for number in range(1, STORED_CHECKS):
            (copy := stored.with_name(f"{check[:21]}{number:016x}")).mkdir()
            for name, text in texts.items():
                own = text.replace(check, copy.name).replace("scan.jpg", f"scan-{number}.jpg")
                (copy / name).write_text(own)
        start = time.perf_counter()
        with serving(Path(data)) as full, sync_playwright() as playwright:
            full.client.get("/")
            print(f"{STORED_CHECKS:,} checks: it starts in {time.perf_counter() - start:.1f} s")
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            times = []
            for number in range(4990, 4997):
                start = time.perf_counter()
                page.goto(full.url)
                page.wait_for_selector("#rows > li:nth-child(50)")
                opened = time.perf_counter()
                page.get_by_label("Search").fill(f"scan-{number}")
                page.wait_for_selector("#rows > li:only-child")
                times.append((opened - start, time.perf_counter() - opened))
    print("The queue opens in {:.2f} s and filters in {:.2f} s".format(*np.median(times, axis=0)))


def load(server):
    small = "small.jpg", saved(scans(LEASE_PDF)[0][300:1100:2, ::2], "JPEG")
    files = [
        SCAN,
        small,
        small,
        ORIGINAL,
        ("cut.jpg", SCAN[1][:50_000]),
        ("empty", b""),
        ("x.pdf", b"%PDF-1"),
    ]
    parent, memory = psutil.Process(server.process.pid), []
    server.run("add", files=ORIGINAL)

    def request(number):
        rng = np.random.default_rng(number)
        job = rng.choice(["compare", "verify", "inspect", "duplicates", "odd-pages", "add"])
        chosen = [files[n] for n in rng.integers(len(files), size=1 + (job == "duplicates"))]
        if number == REQUESTS // 2:
            max(parent.children(), key=lambda child: child.memory_info().rss).kill()
        answer = server.run(
            job, wait=0, files=chosen, **({"original": ORIGINAL} if job == "compare" else {})
        )
        while answer.status_code == 202:
            answer = server.client.get(answer.headers["location"], params={"wait": 30})
        if number % 100 == 99:
            memory.append([p.memory_info().rss // 2**20 for p in (parent, *parent.children())])
        body = answer.json()
        text = str(body.get("errors")) + str(body.get("results"))
        return (
            answer.status_code,
            body.get("state"),
            "a crash" * ("crashed" in text),
            "a bug" * ("Please report" in text),
        )

    with ThreadPoolExecutor(CLIENTS) as threads:
        print("Under load:", dict(Counter(threads.map(request, range(REQUESTS)))))
    print("MB after each hundred:", [f"{own[0]} + {sum(own[1:])}" for own in memory])


def schema(server):
    checks = ["--checks", "not_a_server_error,response_schema_conformance", "--max-examples", "25"]
    with tempfile.TemporaryDirectory() as folder:
        # It waits for each job, since a full queue rightly answers 503.
        Path(folder, "schemathesis.toml").write_text("[parameters]\nwait = 60\n")
        subprocess.run(["schemathesis", "run", f"{server.url}/openapi.json", *checks], cwd=folder)


if __name__ == "__main__":
    for part in (speed, review, queue, load, schema):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as data, serving(Path(data)) as running:
                part(running)
