"""Bits and big-endian numbers from a stream that may end too soon."""


class Jbig2Error(ValueError):
    """The stream is damaged, cut off, or asks for more than a page can need."""


class Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._bit = 0

    @property
    def rest(self) -> bytes:
        """From the next whole byte. It is not consumed."""
        return self._data[(self._bit + 7) // 8 :]

    @property
    def is_at_end(self) -> bool:
        return self._bit + 8 > 8 * len(self._data)

    def bits(self, count: int) -> int:
        start, end = self._bit, self._bit + count
        if end > 8 * len(self._data):
            raise Jbig2Error("it is cut off")
        self._bit = end
        covering = int.from_bytes(self._data[start // 8 : (end + 7) // 8])
        return covering >> (-end % 8) & (1 << count) - 1

    def take(self, count: int) -> bytes:
        """From the next whole byte."""
        start = (self._bit + 7) // 8
        if not 0 <= count <= len(self._data) - start:
            raise Jbig2Error("it is cut off")
        self._bit = 8 * (start + count)
        return self._data[start : start + count]

    def number(self, size: int, *, signed: bool = False) -> int:
        return int.from_bytes(self.take(size), signed=signed)

    def offsets(self, count: int) -> list[tuple[int, int]]:
        """The (x, y) of adaptive template pixels."""
        return [(self.number(1, signed=True), self.number(1, signed=True)) for _ in range(count)]


def field(flags: int, lowest: int, width: int = 1) -> int:
    return flags >> lowest & (1 << width) - 1
