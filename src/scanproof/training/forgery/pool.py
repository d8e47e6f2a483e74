"""The latest examples, held on the device that trains."""

from collections.abc import Mapping

import torch
from torch import Tensor

from scanproof.pixels import Array
from scanproof.training.fitting import DEVICE


class Pool:
    """The oldest rows give way to new ones."""

    def __init__(self, size: int) -> None:
        self._size, self.added = size, 0
        self._columns: dict[str, Tensor] = {}
        self._held = torch.zeros((), device=DEVICE)  # there, so that a replayed step sees it grow

    def add(self, rows: Mapping[str, Array]) -> None:
        count = 0
        for name, array in rows.items():
            new, count = torch.from_numpy(array).to(DEVICE), len(array)
            if name not in self._columns:
                self._columns[name] = new.new_empty(self._size, *new.shape[1:])
            places = torch.arange(self.added, self.added + count, device=DEVICE) % self._size
            self._columns[name][places] = new
        self.added += count
        self._held.fill_(min(self.added, self._size))

    def sample(self, count: int) -> dict[str, Tensor]:
        rows = torch.randint(2**31, (count,), device=DEVICE) % self._held.long()
        return {name: column[rows] for name, column in self._columns.items()}
