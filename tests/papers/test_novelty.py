import numpy as np
import pytest

from mynews.domain.filtering import Method
from mynews.papers.novelty import coverage, result_list

SIDE = 4
COSINES = np.random.default_rng(0).random((90, SIDE * SIDE)).astype(np.float32)


def as_the_paper_says(method, threshold, depth):
    """Section 3.1, as (score, document, winner), best first."""
    rows = COSINES.tolist()
    relevant = [(max(r), d, r.index(max(r))) for d, r in enumerate(rows) if max(r) > threshold]
    filtered = sorted(relevant, reverse=True)[:depth]
    if method == Method.FILTERING:
        return filtered
    factors, results = [1.0] * SIDE**2, []
    for _, document, _ in filtered:
        score, winner = max((factors[j] * rows[document][j], j) for j in range(SIDE**2))
        results.append((score, document, winner))
        for j in range(SIDE**2):
            steps = abs(j // SIDE - winner // SIDE) + abs(j % SIDE - winner % SIDE)
            if steps == 0 or (steps == 1 and method == Method.EXTENDED):
                factors[j] /= 100
    return sorted(results, reverse=True)


@pytest.mark.parametrize("method", [Method.FILTERING, Method.NOVELTY, Method.EXTENDED])
@pytest.mark.parametrize(("threshold", "depth"), [(0.95, 500), (0.0, 60)])
def test_each_list_equals_the_papers_procedure(method, threshold, depth):
    scores, documents, winners = zip(*as_the_paper_says(method, threshold, depth), strict=True)
    results = result_list(COSINES, method, threshold=threshold, depth=depth)
    assert results.documents.tolist() == list(documents)
    assert results.winners.tolist() == list(winners)
    np.testing.assert_allclose(results.scores, scores)


def test_copies_raise_coverage_by_claiming_one_unit_after_another():
    copies = np.tile(COSINES[0], (10, 1))
    assert coverage(result_list(copies, Method.FILTERING).winners.tolist()) == 0.1
    assert coverage(result_list(copies, Method.NOVELTY).winners.tolist()) == 1


def test_a_unit_covered_earlier_yields_to_an_open_one():
    cosines = np.array([[0.9, 0, 0, 0], [0, 0, 0, 0.2]], np.float32)
    results = result_list(cosines, Method.NOVELTY, factors=np.array([0.01, 1, 1, 1]))
    assert results.documents.tolist() == [1, 0]
