"""A document's numbers in columns, with their heads and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from scanproof.boxes import Fractions, grown
from scanproof.tampering.figures.labels import Role, plain, role_of
from scanproof.tampering.figures.numbers import Number, numbers_in
from scanproof.tampering.figures.rows import CELL_BREAK, Row, shared_width

_WIDEST_HEAD = 0.25  # of the page; a wider text only runs across the column
_IN_LINE = 0.3  # of the narrower one's width
_SHIFT_OVERLEAF = 0.02  # of the page; no two sheets lie alike in a scanner
_RECENT_COLUMNS = 40
_LATER_PAGE = re.compile(r"(?i)\b(page|seite|blatt|p[aá]gina):? ?[2-9]\b")
_LETTERS = re.compile(r"[^\W\d_]{2}")


@dataclass(eq=False)
class Column:
    """It goes on over the pages, and ends where a new head stands under it."""

    head: str
    numbers: list[Number] = field(default_factory=list)


class Table:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows, self.printed = rows, numbers_in(rows)
        self.numbers = {r: [n for n in own if n.stands_apart] for r, own in self.printed.items()}
        self.columns: list[Column] = []
        self.column_of: dict[Number, Column] = {}
        self.labels: dict[Number, str] = {}
        self._on_page: dict[int, list[Number]] = {}
        heads: list[tuple[Row, Fractions, str]] = []
        for row in rows:
            heads = [head for head in heads if head[0].page == row.page]
            self._on_page.setdefault(row.page, []).extend(self.printed[row])
            for number in self.numbers[row]:
                above = (h for h in reversed(heads) if shared_width(h[1], number.box) > 0)
                head_row, _, head = next(above, (None, None, ""))
                self._place(number, head_row, head)
                is_just_above = head_row and head_row.number >= row.number - 1
                self.labels[number] = self._label(number) or (head if is_just_above else "")
            heads += self._heads(row)

    def role(self, number: Number) -> Role | None:
        return role_of(self.labels.get(number, ""))

    def is_amount(self, number: Number) -> bool:
        """A round sum may lack the cents that the others in its column have."""
        if number.is_money or number.is_rate:
            return number.is_money
        column = self.column_of[number].numbers[:20]
        is_in_a_row = number.fills_its_cell and self.labels[number] and number.start
        return bool(is_in_a_row) and 2 * sum(own.is_money for own in column) > len(column)

    def amounts(self, row: Row) -> list[Number]:
        return [number for number in self.numbers[row] if self.is_amount(number)]

    def may_have_begun_before(self, number: Number) -> bool:
        """Its column has no head, or the page that it begins on follows one that is not at hand."""
        column = self.column_of[number]
        page = column.numbers[0].row.page
        is_later = page > 0 or any(_LATER_PAGE.search(r.text) for r in self.rows if r.page == page)
        return not column.head or (is_later and not self.on_page(page - 1))

    def on_page(self, page: int) -> list[Number]:
        """Also those in sentences."""
        return self._on_page.get(page, [])

    def _place(self, number: Number, head_row: Row | None, head: str) -> None:
        def goes_on(column: Column) -> bool:
            last = column.numbers[-1]
            is_parted = head_row and head_row.number > last.row.number
            is_overleaf = last.row.page == number.row.page - 1
            reach = grown(last.box, _SHIFT_OVERLEAF * is_overleaf * (3 if head else 1))
            if last.row is number.row or shared_width(reach, number.box) < _IN_LINE:
                return False
            if last.row.page == number.row.page:
                return not is_parted
            return is_overleaf and (plain(head) == plain(column.head) if head else number.is_money)

        recent = sorted(self.columns[-_RECENT_COLUMNS:], key=lambda c: -c.numbers[-1].row.number)
        if not (column := next(filter(goes_on, recent), None)):
            self.columns.append(column := Column(head))
        column.numbers.append(number)
        self.column_of[number] = column

    def _label(self, number: Number) -> str:
        """The nearest words to its left."""
        text = number.row.text[: number.start]
        for other in self.numbers[number.row]:
            if other.end <= number.start and other.is_money:
                text = text[: other.start] + CELL_BREAK * len(other.text) + text[other.end :]
        cells = reversed(text.split(CELL_BREAK))
        return next((cell.strip() for cell in cells if _LETTERS.search(cell)), "")

    def _heads(self, row: Row) -> list[tuple[Row, Fractions, str]]:
        cells = [
            (row, row.box_at(*cell.span()), cell[0])
            for cell in re.finditer(f"[^{CELL_BREAK}]+", row.text)
            if _LETTERS.search(cell[0])
            and not (role_of(cell[0]) and any(own.is_money for own in self.numbers[row]))
            and not any(cell.start() <= own.start < cell.end() for own in self.numbers[row])
        ]
        return [cell for cell in cells if cell[1][2] - cell[1][0] < _WIDEST_HEAD]
