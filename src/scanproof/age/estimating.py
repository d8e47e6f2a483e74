"""A year or a label for each page of a document, where the model supports one."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from datetime import date

import numpy as np

from scanproof.age import tasks
from scanproof.age.methods import Pages, References
from scanproof.age.specimens import Specimen
from scanproof.age.stored import StoredModel
from scanproof.documents.selection import Selection, heading
from scanproof.documents.source import Document
from scanproof.errors import WorkerError
from scanproof.results import AgeEstimate, DatedPage, SimilarPage
from scanproof.verdicts import Verdict
from scanproof.workers import Workers

_SIMILAR = 3
_TOO_LITTLE = "Too little text, or too small, to estimate anything."
_UNLIKE = "It is unlike every page in the model, so no estimate is given."
_NO_SKILL = "The model does no better than guessing, so this says nothing about the page."


class Estimator:
    def __init__(self, model: StoredModel) -> None:
        self._model, known = model, model.references
        traits = np.array([own.traits for own in known], float)
        blocks = [np.array(own.blocks) / 1000 for own in known]
        self._references = References(Pages(traits, blocks), [own.value for own in known])

    def estimate(
        self,
        workers: Workers,
        parts: Sequence[Document],
        selection: Selection,
        on_page_done: Callable[[int], None],
    ) -> AgeEstimate:
        chosen, pages = selection.chosen(parts), []
        running = {
            index: workers.submit(tasks.specimen, page, self._model.format)
            for index, page in chosen.items()
        }
        for index, future in running.items():
            pages.append(self._page(index + 1, future))
            on_page_done(index)
        is_estimated = any(page.verdict is Verdict.ESTIMATED for page in pages)
        return AgeEstimate(
            **heading(parts, chosen),
            verdict=Verdict.ESTIMATED if is_estimated else Verdict.INCONCLUSIVE,
            pages=tuple(pages),
            skill=self._model.skill,
        )

    def _page(self, number: int, running: Future[Specimen | None]) -> DatedPage:
        try:
            specimen = running.result()
        except WorkerError as error:
            return DatedPage(
                number=number, verdict=Verdict.INCONCLUSIVE, notes=(f"Not checked: {error}",)
            )
        if specimen is None:
            return DatedPage(number=number, verdict=Verdict.INCONCLUSIVE, notes=(_TOO_LITTLE,))
        skill, asked = self._model.skill, Pages(specimen.traits[None], [specimen.blocks])
        distances = self._references.distances(skill.method, asked)[0]
        similar = tuple(
            SimilarPage(
                **self._model.references[n].model_dump(include={"file", "page", "value"}),
                distance=round(distances[n], 3),
            )
            for n in np.argsort(distances)[:_SIMILAR]
        )
        page = DatedPage(number=number, verdict=Verdict.INCONCLUSIVE, similar=similar)
        if distances.min() > self._model.farthest:
            return page.model_copy(update={"is_unlike_the_model": True, "notes": (_UNLIKE,)})
        (value,), reach = self._references.predicted(skill.method, asked), skill.reach_years or 0
        answer: dict[str, object] = {
            "verdict": Verdict.ESTIMATED,
            "label" if isinstance(value, str) else "year": value,
        }
        if skill.method == "guessing":
            answer = {"notes": (_NO_SKILL,)}
        if isinstance(value, int):
            answer["year_range"] = value - reach, min(value + reach, max(date.today().year, value))
        return page.model_copy(update=answer)
