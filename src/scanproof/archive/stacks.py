"""Telling where one document ends and the next begins, in a stack that was scanned as one file."""

from collections.abc import Collection

from scanproof.archive.entries import Candidate

_RECOGNISED = 0.5  # a candidate's strength
_NEW_DOCUMENT = 0.6  # what it costs, in strengths, to begin one
_OUT_OF_ORDER = 0.3  # and to leave the order of its pages
_RIVALS = 12


def documents_in(found: dict[int, list[Candidate]], blank: Collection[int]) -> list[list[int]]:
    """The indices of each one's pages. Pages of no archived original are one as they follow."""
    shown = _likeliest({n: own for n, own in found.items() if n not in blank})
    documents: list[list[int]] = []
    seen: list[Candidate] = []
    for index in sorted(found):
        page = shown.get(index)
        later = next((shown[n] for n in sorted(shown) if n > index), None)
        if index in blank:
            goes_on = True
        elif page:
            goes_on = _goes_on(seen, page)
        else:  # amid a document, it is an extra or an illegible page of that one
            goes_on = not seen or bool(later and _goes_on(seen, later))
        # Blank pages that open the stack go with its first document.
        if not documents or not (goes_on or set(documents[-1]) <= set(blank)):
            documents.append([])
            seen = []
        documents[-1].append(index)
        seen += [page] if page else []
    return documents


def _goes_on(seen: list[Candidate], page: Candidate) -> bool:
    """A second copy starts where the first did. Another page that recurs is a counterpart."""
    return bool(seen) and seen[0].sha256 == page.sha256 and seen[0].index != page.index


def _likeliest(found: dict[int, list[Candidate]]) -> dict[int, Candidate]:
    """By Viterbi's method, since documents from one template share most of their pages."""
    paths: list[tuple[float, dict[int, Candidate], Candidate | None]] = [(0, {}, None)]
    for index, candidates in sorted(found.items()):
        kept = {last.sha256 for *_, last in paths if last}
        known = [own for own in candidates if own.strength >= _RECOGNISED]
        steps = []
        for own in [*known[:_RIVALS], *(own for own in known[_RIVALS:] if own.sha256 in kept)]:
            score, path, last = max(paths, key=lambda path: path[0] - _cost(path[2], own))
            steps.append((score - _cost(last, own) + own.strength, path | {index: own}, own))
        paths = [*steps] or paths
    return max(paths, key=lambda path: path[0])[1]


def _cost(last: Candidate | None, page: Candidate) -> float:
    if last and last.sha256 == page.sha256 and page.index:
        return 0 if page.index == last.index + 1 else _OUT_OF_ORDER
    return _NEW_DOCUMENT + _OUT_OF_ORDER * bool(page.index)
