"""botrys in one process with packages that bring their own OpenMP library."""

import importlib.util

import pytest

from support.child import run_python
from support.data import each

#: For each package, code that leaves in `pairs` the number of pairs of rows within 0.5.
COUNTS = {
    "sklearn": """
from sklearn.neighbors import NearestNeighbors
pairs = NearestNeighbors(radius=0.5, algorithm="brute").fit(X).radius_neighbors_graph(X).nnz
""",
    "faiss": """
index = faiss.IndexFlatL2(3)
index.add(X)
pairs = len(index.range_search(X, 0.25)[2])
""",
    "torch": "pairs = (torch.cdist(torch.from_numpy(X), torch.from_numpy(X)) < 0.5).sum().item()",
    "botrys": "pairs = (botrys.pairwise_distances(X, n_jobs=2) < 0.5).sum()",
}


@each("order", [1, -1])
@each("other", ["sklearn", "faiss", "torch"])
def test_both_work_whichever_is_imported_first(other, order):
    if importlib.util.find_spec(other) is None:
        pytest.skip(f"needs {other}")
    code = "import numpy as np\nX = np.tile(np.eye(3, dtype='f4'), (1000, 1))\n"
    for name in [other, "botrys"][::order] * 2:
        code += f"import {name}\n{COUNTS[name]}\nprint(pairs)\n"
    assert run_python(code, OMP_NUM_THREADS="2").split() == [str(3 * 1000**2)] * 4
