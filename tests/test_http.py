import io
import json
import re
import time

import pikepdf
import pypdf
import pytest
from browsing import many_pages
from fastapi.testclient import TestClient
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, saved, scans
from serving import serving

from scanproof.simulation.captures import as_pdf
from scanproof.web.app import make_app

ORIGINAL = "lease.pdf", LEASE_PDF
EDITED = "<i>signed.jpg", saved(scans(reworded(LEASE, "3,850", "3,650"))[0], "JPEG")


def test_the_results_are_those_of_the_command_line(server, run, tmp_path):
    (tmp_path / EDITED[0]).write_bytes(EDITED[1])
    (tmp_path / "cut.pdf").write_bytes(LEASE_PDF[:900])
    printed = run("compare", "lease.pdf", EDITED[0], "cut.pdf", "--json").stdout.splitlines()
    answer = server.run("compare", original=ORIGINAL, files=[EDITED, ("cut.pdf", LEASE_PDF[:900])])
    assert answer.status_code == 200
    assert answer.json()["results"] == [json.loads(line) for line in printed]
    assert [result["verdict"] for result in answer.json()["results"]] == ["changed", "error"]


@pytest.mark.slow
def test_a_long_job_is_polled_and_cancelled_and_spares_the_others(server):
    started = server.run("inspect", wait=0, files=many_pages(200))
    assert started.status_code == 202
    while not server.client.get(started.headers["location"]).json()["pages_done"]:
        time.sleep(0.05)
    other = server.run("compare", wait=0, original=ORIGINAL, files=ORIGINAL)
    cancelled = server.client.post(f"{started.headers['location']}/cancel").json()
    assert (cancelled["state"], cancelled["pages"]) == ("cancelled", 200)
    assert (
        server.client.get(other.headers["location"], params={"wait": 60}).json()["outcome"]
        == "match"
    )


@pytest.mark.slow
def test_decipher_and_the_age_jobs_name_no_path_on_the_server(server):
    text = server.run("decipher", files=EDITED, data={"language": "en"}).json()["results"][0]
    assert "tenant" in text["pages"][0]["text"]
    assert server.run("decipher", files=EDITED, data={"language": "/etc/passwd"}).status_code == 422
    pages = [(f"{n}.png", saved(page, "PNG")) for n, page in enumerate(scans(LONG_PDF)[:2])]
    fit = server.run(
        "age-fit", files=pages, labels=("l.csv", b"file,year\nC:\\x\\0.png,1900\n1.png,1950")
    )
    model = server.client.get(f"{fit.headers['location']}/model").content
    estimate = server.run("age-estimate", files=pages[0], model=("m", model)).json()["results"][0]
    assert (estimate["skill"]["method"], estimate["pages"][0]["similar"][0]["value"]) == (
        "guessing",
        1900,
    )
    stranger = server.run("age-fit", files=pages, labels=("l.csv", f"file,year\n{__file__},1900"))
    assert "was not sent" in stranger.json()["errors"][0]
    assert (
        server.run("age-estimate", files=pages[0], model=("m", b"{"))
        .json()["errors"][0]
        .startswith("m is no age")
    )


@pytest.mark.slow
def test_checks_and_decisions_survive_a_kill_and_are_deleted_with_their_files(tmp_path):
    with pikepdf.open(io.BytesIO(as_pdf(scans(reworded(LEASE, "3,850", "3,650"))))) as pdf:
        pdf.save(locked := io.BytesIO(), encryption=pikepdf.Encryption(user="sesame", owner="o"))
    with serving(tmp_path) as first:
        stored = first.run("add", files=ORIGINAL).json()["results"][0]["original"]["sha256"]
        check = first.run(
            "verify", files=("s.pdf", locked.getvalue()), data={"password": "sesame"}
        ).headers["location"]
        decision = {"state": "confirmed", "note": "Rent <b>lowered</b>"}
        assert first.client.put(f"{check}/decisions/1-1-1", json=decision).status_code == 200
        assert first.client.put(f"{check}/decisions/1-1-2", json=decision).status_code == 404
        assert first.client.delete(f"/api/archive/{stored}").status_code == 204
        unfinished = first.run("inspect", wait=0, files=many_pages(50)).headers["location"]
        first.process.kill()
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*.json"))
    with serving(tmp_path) as second:
        client = second.client
        assert client.get(unfinished).json()["state"] == "failed"
        assert client.get(check).json()["decisions"] == {"1-1-1": decision}
        assert client.get(f"{check}/report.html").status_code == 423
        assert client.put(f"{check}/password", json={"password": "wrong"}).status_code == 400
        assert client.put(f"{check}/password", json={"password": "sesame"}).status_code == 204
        report = client.get(f"{check}/report.html").text
        assert re.search("Confirmed by the reviewer on .* UTC. Note: Rent &lt;b&gt;lowered", report)
        assert report.count("data:image/jpeg") == 5  # two pages, the overlay and two crops
        summary = pypdf.PdfReader(io.BytesIO(client.get(f"{check}/report.pdf").content)).pages[0]
        assert "Rent <b>lowered</b>" in " ".join(summary.extract_text().split())
        for each in client.get("/api/checks").json():
            assert client.delete(f"/api/checks/{each['id']}").status_code == 204
    assert {path.name for path in (tmp_path / "checks").iterdir()} <= {"server.lock"}


@pytest.mark.slow
def test_a_second_server_on_one_folder_is_refused_and_disturbs_nothing(run, tmp_path):
    with serving(tmp_path) as first:
        running = first.run("inspect", wait=0, files=many_pages(200)).headers["location"]
        stored = tmp_path / "checks" / running.split("/")[-1] / "check.json"
        before = stored.read_bytes()
        second = run("serve", "--port", "0", "--data", "checks")
        assert (second.returncode, second.stdout) == (2, "")
        assert "another server keeps its checks in checks" in second.stderr
        assert stored.read_bytes() == before or b'"done"' in stored.read_bytes()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(server, headers):
    assert server.client.get("/api/checks", headers=headers).status_code == 403
    assert server.client.post("/api/jobs/demo", headers=headers).status_code == 403


def test_another_address_needs_a_token(run, tmp_path, workers):
    done = run("serve", "--host", "0.0.0.0", SCANPROOF_TOKEN="")
    assert (done.returncode, "needs a token" in done.stderr) == (2, True)
    app = make_app(
        tmp_path / "data", workers, archive=tmp_path / "a", token="t" * 16, names=["Desk.example"]
    )
    with TestClient(app, "http://desk.example") as client:
        wrong, right = ({"Authorization": f"Bearer {letter * 16}"} for letter in "ut")
        assert [client.get("/", headers=own).status_code for own in ({}, wrong, right)] == [
            401,
            401,
            200,
        ]
        assert client.get("/api/checks", auth=("anyone", "t" * 16)).json() == []
        assert client.get("/", headers=right | {"Host": "other.example"}).status_code == 403


def test_too_much_is_refused(tmp_path, workers):
    app = make_app(tmp_path, workers, archive=tmp_path / "a", most_bytes=1_500_000, most_waiting=1)
    with TestClient(app, "http://localhost") as client:
        head = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a"\r\n\r\n'
        streamed = client.post(
            "/api/jobs/inspect",
            content=iter([head, *[bytes(100_000)] * 20]),
            headers={"Content-Type": "multipart/form-data; boundary=x"},
        )
        assert (streamed.status_code, client.get("/api/checks").json()) == (413, [])
        first, second = (
            client.post("/api/jobs/inspect", files={"files": many_pages(50)}) for _ in "12"
        )
        assert (first.status_code, second.status_code, second.headers["retry-after"]) == (
            202,
            503,
            "5",
        )
        client.delete(first.headers["location"])
        assert client.post("/api/jobs/inspect", files={"files": ORIGINAL}).status_code == 202
