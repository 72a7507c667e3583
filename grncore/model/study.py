"""Everything that a user brought, with names matched to one another."""

from dataclasses import dataclass

from grncore.model.dataset import Dataset
from grncore.model.messages import Notice
from grncore.model.network import Network
from grncore.model.prior import Prior


@dataclass(frozen=True, eq=False)
class Study:
    """Expression data, a network from another tool, or both; a prior and a gold standard if any."""

    name: str
    dataset: Dataset | None = None
    prior: Prior | None = None
    gold: Prior | None = None
    outside: Network | None = None

    @property
    def notices(self) -> tuple[Notice, ...]:
        parts = (self.dataset, self.prior, self.gold, self.outside)
        return tuple(notice for part in parts if part is not None for notice in part.notices)
