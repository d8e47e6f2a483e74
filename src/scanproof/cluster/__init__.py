"""Running the pool's tasks on a Dask cluster whose machines share no disk."""

from importlib.util import find_spec

from scanproof.errors import ClusterError
from scanproof.workers import Workers


def workers_at(address: str | None, jobs: int | None) -> Workers:
    """This machine's, if there is no address."""
    if address is None:
        return Workers(jobs)
    if not find_spec("distributed"):
        raise ClusterError("Dask is not installed", "Install scanproof[cluster].")
    from scanproof.cluster.client import Cluster

    return Cluster(address, jobs)
