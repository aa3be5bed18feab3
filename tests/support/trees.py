"""What the tests of every interest tree share."""

import numpy as np


def assert_same(tree, other, now):
    view, other_view = tree.view(now), other.view(now)
    assert view.ids == other_view.ids
    np.testing.assert_array_equal(view.vectors, other_view.vectors)
    np.testing.assert_array_equal(view.energies, other_view.energies)


def equations_2_and_4(vectors_by_period, today, alpha, beta):
    periods = sorted(vectors_by_period)
    energy = 0
    for k, period in enumerate(periods):
        # An empty period leaves the content alone, so only periods with reads are counted.
        content = (1 - alpha) * sum(
            alpha ** (k - j) * np.mean(vectors_by_period[periods[j]], axis=0) for j in range(k + 1)
        )
        content /= np.linalg.norm(content)
        energy += beta ** (today - period) * sum(content @ d for d in vectors_by_period[period])
    return content, energy
