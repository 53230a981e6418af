"""The Python peers of the benchmark. Each handles JSON requests on standard input."""

import json
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

TOP_K = 10
TEAM_CARDS = 9
# Values of efConstruction. The lower is faiss's default: it builds faster and searches more slowly.
BUILD_EFFORT = 100
QUICK_BUILD_EFFORT = 40
Floats = NDArray[np.float32]


class Peer:
    """Searches unit vectors. Subclasses import their library, so each process loads one."""

    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / "dataset.json").read_text())
        self.folder = folder
        self.words: list[str] = description["words"]
        self.dims: int = description["dimensions"]
        self.subsets: list[dict[str, Any]] = description.get("subsets", [])
        self.threads = 0

    def read(self, file: str) -> Floats:
        rows = np.fromfile(self.folder / file, np.float32).reshape(-1, self.dims)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return rows

    def use_threads(self, threads: int) -> None:
        if threads != self.threads:
            self.threads = threads
            threadpool_limits(threads)

    def build(self, vectors: Floats) -> None:
        raise NotImplementedError

    def search(self, queries: Floats, effort: int) -> Any:
        raise NotImplementedError

    def restrict(self, subset: str, effort: int, rescore: int) -> Callable[[Floats], Any]:
        """Returns a search among the rows of a subset. Making it is not timed."""
        raise NotImplementedError

    def handle(self, request: dict[str, Any]) -> None:
        raise NotImplementedError


class Hnswlib(Peer):
    def __init__(self, folder: Path, links: int, build_effort: int = BUILD_EFFORT) -> None:
        import hnswlib

        super().__init__(folder)
        self.links = links
        self.build_effort = build_effort
        self.index = hnswlib.Index("ip", self.dims)

    def build(self, vectors: Floats) -> None:
        self.index = type(self.index)("ip", self.dims)
        self.index.init_index(len(vectors), M=self.links, ef_construction=self.build_effort)
        self.index.add_items(vectors, num_threads=self.threads)

    def search(self, queries: Floats, effort: int) -> Any:
        self.index.set_ef(effort)
        return self.index.knn_query(queries, TOP_K, num_threads=self.threads)[0]

    def handle(self, request: dict[str, Any]) -> None:
        act = {"save": self.index.save_index, "load": self.index.load_index}[request["do"]]
        act(str(self.folder / f"hnswlib{self.links}"))


class Faiss(Peer):
    def __init__(self, folder: Path, recipe: str, metric: str = "INNER_PRODUCT") -> None:
        import faiss

        super().__init__(folder)
        self.faiss = faiss
        self.recipe = recipe
        self.metric = getattr(faiss, "METRIC_" + metric)

    def build(self, vectors: Floats) -> None:
        self.index: Any = self.faiss.index_factory(self.dims, self.recipe, self.metric)
        self.configure()
        self.index.train(vectors)
        self.index.add(vectors)

    def configure(self) -> None:
        """Sets what a recipe cannot say."""

    def search(self, queries: Floats, effort: int) -> Any:
        return self.index.search(queries, TOP_K)[1]

    def restrict(self, subset: str, effort: int, rescore: int) -> Callable[[Floats], Any]:
        passing = np.zeros(len(self.words), bool)
        passing[next(each["rows"] for each in self.subsets if each["name"] == subset)] = True
        # faiss holds only pointers to these two.
        self.bitmap = np.packbits(passing, bitorder="little")
        self.selector = self.faiss.IDSelectorBitmap(self.bitmap)
        parameters = self.parameters(effort, rescore)
        return lambda queries: self.index.search(queries, TOP_K, params=parameters)[1]

    def parameters(self, effort: int, rescore: int) -> Any:
        return self.faiss.SearchParameters(sel=self.selector)


class FaissGraph(Faiss):
    def __init__(self, folder: Path, links: int, build_effort: int = BUILD_EFFORT) -> None:
        super().__init__(folder, f"HNSW{links},Flat")
        self.build_effort = build_effort

    def configure(self) -> None:
        self.index.hnsw.efConstruction = self.build_effort

    def search(self, queries: Floats, effort: int) -> Any:
        self.index.hnsw.efSearch = effort
        return super().search(queries, effort)

    def parameters(self, effort: int, rescore: int) -> Any:
        return self.faiss.SearchParametersHNSW(sel=self.selector, efSearch=effort)


def list_count(rows: int, lists_per_root: int) -> int:
    return 1 << round(math.log2(lists_per_root * math.sqrt(rows)))


class FaissLists(Faiss):
    """Inverted lists of floats, for the filter contest."""

    def build(self, vectors: Floats) -> None:
        self.recipe = f"IVF{list_count(len(vectors), 2)},Flat"
        super().build(vectors)

    def parameters(self, effort: int, rescore: int) -> Any:
        return self.faiss.SearchParametersIVF(sel=self.selector, nprobe=effort)


class FaissFastScan(Faiss):
    """No graph: inverted lists of 4-bit codes, whose best are rescored."""

    def __init__(self, folder: Path, metric: str, lists_per_root: int) -> None:
        super().__init__(folder, "", metric)
        self.lists_per_root = lists_per_root

    def build(self, vectors: Floats) -> None:
        lists = list_count(len(vectors), self.lists_per_root)
        few_dimensions = self.dims <= 64 or self.dims % 2 == 1
        self.recipe = f"IVF{lists},PQ{self.dims if few_dimensions else self.dims // 2}x4fs,RFlat"
        super().build(vectors)

    def search(self, queries: Floats, effort: int) -> Any:
        # How many times ten rows to rescore: the least that each recall allows.
        if self.metric == self.faiss.METRIC_L2:
            self.index.k_factor = 4 if effort < 20 else 6
        else:
            self.index.k_factor = 3 if effort < 40 else 4
        self.faiss.extract_index_ivf(self.index).nprobe = effort
        return super().search(queries, effort)

    def parameters(self, effort: int, rescore: int) -> Any:
        lists = self.faiss.SearchParametersIVF(sel=self.selector, nprobe=effort)
        return self.faiss.IndexRefineSearchParameters(k_factor=rescore, base_index_params=lists)


class NumPy(Peer):
    def build(self, vectors: Floats) -> None:
        self.vectors = vectors

    def search(self, queries: Floats, effort: int) -> Any:
        found = []
        for first in range(0, len(queries), 100):
            scores = queries[first : first + 100] @ self.vectors.T
            best = np.argpartition(scores, -TOP_K, axis=1)[:, -TOP_K:]
            order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1)
            found.append(np.take_along_axis(best, order, axis=1))
        return np.concatenate(found)


class Gensim(Peer):
    def __init__(self, folder: Path) -> None:
        from gensim.models import KeyedVectors

        super().__init__(folder)
        self.model = KeyedVectors(self.dims)

    def build(self, vectors: Floats) -> None:
        self.model.add_vectors(self.words, vectors)
        self.model.fill_norms(force=True)

    def search(self, queries: Floats, effort: int) -> Any:
        rows = self.model.key_to_index
        return [[rows[word] for word, _ in self.model.most_similar(q)] for q in queries]

    def handle(self, request: dict[str, Any]) -> None:
        if request["do"] == "save":
            self.model.save(str(self.folder / "gensim"), separately=["vectors", "norms"])
        elif request["do"] == "import":
            type(self.model).load_word2vec_format(request["file"])
        else:
            team = request["cards"][:TEAM_CARDS]
            for size in range(1, TEAM_CARDS + 1):
                for subset in combinations(team, size):
                    self.model.most_similar(list(subset))


PEERS: dict[str, Callable[[Path], Peer]] = {
    "hnswlib M=16": lambda folder: Hnswlib(folder, 16),
    "hnswlib M=16, quick build": lambda folder: Hnswlib(folder, 16, QUICK_BUILD_EFFORT),
    "hnswlib M=32": lambda folder: Hnswlib(folder, 32),
    "faiss HNSW16": lambda folder: FaissGraph(folder, 16),
    "faiss HNSW16, quick build": lambda folder: FaissGraph(folder, 16, QUICK_BUILD_EFFORT),
    "faiss HNSW32": lambda folder: FaissGraph(folder, 32),
    "faiss IVF fast scan, IP, 2√n": lambda folder: FaissFastScan(folder, "INNER_PRODUCT", 2),
    "faiss IVF fast scan, IP, 4√n": lambda folder: FaissFastScan(folder, "INNER_PRODUCT", 4),
    "faiss IVF fast scan, L2, 2√n": lambda folder: FaissFastScan(folder, "L2", 2),
    "faiss IVF fast scan, L2, 4√n": lambda folder: FaissFastScan(folder, "L2", 4),
    "faiss IVF flat": lambda folder: FaissLists(folder, ""),
    "faiss flat": lambda folder: Faiss(folder, "Flat"),
    "NumPy": NumPy,
    "gensim": Gensim,
}


def serve(peer: Peer) -> None:
    queries = peer.read("queries.f32")
    for line in sys.stdin:
        request = json.loads(line)
        peer.use_threads(request["threads"])
        vectors = peer.read("vectors.f32") if request["do"] == "build" else None
        asked = queries[request["first"] :][: request["count"]]
        batches = [asked] if request["batch"] else [query[None] for query in asked]
        search: Callable[[Floats], Any] = partial(peer.search, effort=request["effort"])
        if request["where"]:
            search = peer.restrict(request["where"], request["effort"], request["rescore"])
        found = []
        start = time.perf_counter()
        if vectors is not None:
            peer.build(vectors)
        elif request["do"] == "search":
            for _ in range(request["repeats"] + 1):
                found = [search(batch) for batch in batches]
        elif request["do"] != "nothing":
            peer.handle(request)
        seconds = time.perf_counter() - start
        rows = np.concatenate(found).tolist() if found else []
        print(json.dumps({"seconds": seconds, "found": rows}), flush=True)


if __name__ == "__main__":
    serve(PEERS[sys.argv[1]](Path(sys.argv[2])))
