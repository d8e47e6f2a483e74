"""Each job's options, in Python, on the command line and in the HTTP forms."""

import inspect
from annotationlib import Format

import pytest
import typer
from fastapi import FastAPI

import scanproof
from scanproof import cli
from scanproof.web import job_routes

SCANS = "json one-document pages password jobs quiet"
FLAGS = {
    "compare": f"{SCANS} report cluster ignore require-signatures trust",
    "verify": f"{SCANS} report cluster ignore require-signatures trust split archive",
    "inspect": f"{SCANS} report cluster trust csv masks model",
    "duplicates": f"{SCANS} report cluster archive",
    "decipher": f"{SCANS} language",
    "age odd-pages": f"{SCANS} report",
    "age estimate": f"{SCANS} report model",
    "age fit": "json password jobs quiet model",
    "add": "json password jobs quiet cluster archive",
    "archive rebuild": "json password jobs quiet archive",
    "watch": "json password jobs archive out settle split require-signatures trust",
}
FIELDS = {
    "compare": "pages one_document original ignore require_signatures",
    "verify": "pages one_document ignore require_signatures split",
    "inspect": "pages one_document",
    "duplicates": "pages one_document archive",
    "decipher": "pages one_document language",
    "odd-pages": "pages one_document",
    "age-estimate": "pages one_document model",
    "age-fit": "labels",
    "add": "",
}


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_options(name):
    command = typer.main.get_command(cli.app)
    for word in name.split():
        command = command.commands[word]
    offered = {flag for parameter in command.params for flag in parameter.opts}
    assert offered >= {f"--{flag}" for flag in FLAGS[name].split()}


@pytest.fixture(scope="module")
def described():
    app = FastAPI()
    app.include_router(job_routes.router)
    return app.openapi()


@pytest.mark.parametrize("job", FIELDS)
def test_a_form_has_its_fields_and_none_for_a_path(described, job):
    body = described["paths"][f"/api/jobs/{job}"]["post"]["requestBody"]["content"]
    name = body["multipart/form-data"]["schema"]["$ref"].split("/")[-1]
    fields = described["components"]["schemas"][name]["properties"]
    assert set(fields) == {"files", "password", *FIELDS[job].split()}


def test_help_lists_the_keywords_with_their_defaults():
    signature = inspect.signature(scanproof.compare, annotation_format=Format.FORWARDREF)
    defaults = {name: parameter.default for name, parameter in signature.parameters.items()}
    assert defaults.items() >= {
        ("pages", None),
        ("ignore", ()),
        ("require_signatures", False),
        ("jobs", None),
    }


def test_a_mistyped_keyword_or_another_job_s_is_refused_at_once(checker, archive):
    with pytest.raises(TypeError, match="require_signature"):
        checker.compare_each("lease.pdf", [], require_signature=True)
    with pytest.raises(TypeError, match="report"):
        scanproof.decipher("letter.tif", report="report.html")
    with pytest.raises(TypeError, match="split"):
        archive.verify("scan.pdf", split=True)
