"""Each job's form: those of its options that name no path on the server."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from scanproof.api import options
from scanproof.api.options import Option
from scanproof.web.models import Job

# In place of the options of these names, which may be paths.
_WITHOUT_PATHS = {
    "archive": Option("Look for them in the archive too.", bool, in_forms=True),
    "language": Option("By default, guessed.", Literal["en", "de", "fr", "es", ""], in_forms=True),
}
_EMPTY: dict[object, object] = {bool: False, list[str]: []}  # of any other field, ""


@dataclass(frozen=True)
class JobForm:
    kind: type  # from `api/options.py`
    purpose: str
    reference: str | None = None  # the field for what the files are held against

    @property
    def options(self) -> dict[str, Option]:
        each = {n: _WITHOUT_PATHS.get(n, own) for n, own in options.declared(self.kind).items()}
        return {name: own for name, own in each.items() if own.in_forms}

    def fields(self) -> dict[str, Any]:
        """For `pydantic.create_model`."""
        return {
            name: (own.typed_as, Field(_EMPTY.get(own.typed_as, ""), description=own.help))
            for name, own in self.options.items()
        }

    def read(self, form: BaseModel) -> Any:
        """The job's keywords. A field that was left empty counts as not sent."""
        given = {name: [*filter(None, v)] if isinstance(v, list) else v for name, v in form if v}
        return options.read(self.options, given)


FORMS = {
    Job.COMPARE: JobForm(
        options.CompareOptions,
        "Show every character in which scans differ from their original.",
        "original",
    ),
    Job.VERIFY: JobForm(
        options.VerifyOptions, "Find each scan's original in the archive, and compare them."
    ),
    Job.INSPECT: JobForm(
        options.InspectOptions, "Show where documents were edited. The most suspect comes first."
    ),
    Job.DUPLICATES: JobForm(
        options.DuplicatesOptions,
        "Find the documents that are copies, versions or parts of each other.",
    ),
    Job.ODD_PAGES: JobForm(
        options.ReportOptions, "Find a page whose paper, print or scan differs from the rest."
    ),
    Job.AGE_FIT: JobForm(
        options.JobOptions,
        "Learn an age model from `labels`, a CSV table that names the uploaded files. "
        "It is then at `/api/checks/{id}/model`.",
        "labels",
    ),
    Job.AGE_ESTIMATE: JobForm(
        options.ReportOptions, "Give each page a label, or a year with a 90% range.", "model"
    ),
    Job.DECIPHER: JobForm(options.DecipherOptions, "Read a scan of prose with no OCR."),
    Job.ADD: JobForm(options.JobOptions, "Store originals in the archive."),
}
