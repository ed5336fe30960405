import numpy as np
import pytest

from bayesgui.analysis.timelines.overview import SAMPLES, Overview, bin_edges, mixtures


@pytest.mark.parametrize("total", [1, 7, 65, 4097, 100_003])
def test_bins_equal_the_steps_that_they_hold(total):
    rng = np.random.default_rng(total)
    values = rng.dirichlet([1, 1, 1], total)
    overview = Overview(values)
    for _ in range(20):
        first, last = sorted(rng.integers(total, size=2).tolist())
        most = int(rng.integers(1, 40))
        edges, mean, low, high = overview.bins(range(first, last + 1), most)
        assert edges[0] <= first <= last < edges[-1] <= total
        assert len(mean) <= most + 1
        pieces = np.split(values, edges)[1:-1]
        for found, how in ((mean, np.mean), (low, np.min), (high, np.max)):
            assert found == pytest.approx(np.array([how(p, axis=0) for p in pieces]), abs=1e-5)


def test_mixtures_are_exact_close_up_and_see_every_phase_from_afar():
    close = mixtures(np.array([1, 0, 2]), bin_edges(range(4), 2, 4))
    assert close[:, [0, -1]].tolist() == [[0, 1], [-1, 2]]
    track = np.arange(SAMPLES * 1000) % 2
    far = mixtures(track, bin_edges(range(len(track)), 10, len(track)))
    assert far.mean(axis=1) == pytest.approx(0.5, abs=0.15)
