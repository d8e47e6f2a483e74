"""A batch of inspections with its masks and its table."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from scanproof.api.batches import Batch, Scan
from scanproof.api.digital_signatures import with_digital_signatures
from scanproof.api.options import FilePath, InspectOptions
from scanproof.api.undrawn import with_undrawn
from scanproof.documents.selection import Selection
from scanproof.documents.source import Document
from scanproof.outputs import made_folder
from scanproof.report.triage import check_table_path, write_csv
from scanproof.results import Inspection
from scanproof.tampering import tasks
from scanproof.tampering.document import Settings, batch_findings, inspect_document


def inspections(
    batch: Batch, documents: Iterable[Scan], options: InspectOptions, csv: FilePath | None = None
) -> Iterator[Inspection]:
    def job(parts: list[Document], on_page_done: Callable[[int], None]) -> tuple[Inspection, None]:
        result = inspect_document(batch.workers, parts, settings, on_page_done)
        return with_digital_signatures(result, parts, batch.workers, batch.trusted), None

    pages, masks, model = options.get("pages"), options.get("masks"), options.get("model")
    if csv is not None:
        check_table_path(Path(csv))
    network = None if model is None else Path(model).absolute()
    if network:
        batch.workers.submit(tasks.check_model, network).result()
    folder = None if masks is None else made_folder(Path(masks))
    groups = list(batch.documents(documents))
    cores, start = batch.workers.jobs // max(len(groups), 1), batch_findings(batch.workers, groups)
    settings = Settings(
        Selection(pages), network, folder, batch.is_shown, batch.scratch, cores, start
    )
    results = []
    for result in batch.run(
        [[*own] for own in groups], with_undrawn(job, batch.workers, pages), Inspection
    ):
        results += [result] * (csv is not None)
        yield result
    if csv is not None:
        write_csv(Path(csv), results)
