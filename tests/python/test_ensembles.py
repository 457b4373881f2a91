"""The tools for ensembles, against NumPy and SciPy."""

import os
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate, stats
from scipy.spatial.transform import Rotation


@pytest.fixture(scope="module")
def got(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ensembles")
    subprocess.run([os.environ["ENSEMBLES"], folder], check=True)
    arrays = {path.stem: np.load(path) for path in folder.glob("*.npy")}
    return SimpleNamespace(**arrays, texts=(folder / "texts.txt").read_text())


def close(found, wanted, tolerance=1e-8):
    assert_allclose(found, wanted, rtol=tolerance, atol=tolerance)


def solve(a, b):
    return np.linalg.solve(a, b[..., None])[..., 0]


def test_factors_and_least_squares(got):
    assert not got.status.any()
    close(got.transposed, solve(got.a.mT, got.b))
    close(got.det, np.linalg.det(got.a))
    close(got.fit, [np.linalg.lstsq(a, b)[0] for a, b in zip(got.tall, got.b, strict=True)])


def test_own_numbers(got):
    close(got.parts.view(complex), solve(got.a + 1j * got.change, got.b))
    close(got.slope, -solve(got.a, np.einsum("nij,nj->ni", got.change, solve(got.a, got.b))))


def test_quaternions(got):
    p, q, product = (Rotation.from_quat(x, scalar_first=True) for x in (got.p, got.q, got.product))
    close(product.as_matrix(), (p * q.inv()).as_matrix(), 1e-13)
    close(got.turned, p.apply(got.v), 1e-13)
    close(got.matrix, p.as_matrix(), 1e-13)
    close(got.unit, p.as_quat(canonical=True, scalar_first=True), 1e-13)


def test_functions(got):
    x, y, _ = got.v.T
    root = np.sqrt(np.where(y < 0, np.nan, y))
    wanted = [np.sign(x), np.rint(4 * x), 10**x, np.fmin(x, root), x - np.rint(x / y) * y]
    close(got.functions.T, [*wanted, (x + 0.5) % 0.75 - 0.5], 1e-14)


def test_tables(got):
    knots = [-2, -0.5, 0, 1.5]
    close(got.tables[:, 0], np.interp(got.v[:, 0], knots, [3, -1, 4, 0], np.nan, np.nan), 1e-14)
    values = np.array([[1, 2, 3, 4], [0, 5, 1, 2], [7, 1, 0, 3], [2, 2, 9, 1.0]]).T
    plane = interpolate.RegularGridInterpolator(
        (knots, knots), values, bounds_error=False, fill_value=None
    )
    close(got.tables[:, 1], plane(got.v[:, :2]), 1e-13)


def test_statistics(got):
    x, y, _ = got.v.T
    chosen = got.v[x > -1]
    close(got.mean, chosen.mean(axis=0), 1e-14)
    close(got.covariance, np.cov(chosen.T + 1e6).ravel(), 1e-13)
    close(got.quantiles, np.quantile(chosen, [0.05, 0.5, 0.999], axis=0), 1e-15)
    lowest = np.flatnonzero(x > -1)[chosen.argmin(axis=0)]
    assert_array_equal(got.places, [*lowest, *got.v.argmax(axis=0)])
    close(got.sums, np.bincount(np.abs(x).astype(int), y, 8), 1e-12)
    close(got.segments, np.add.reduceat(y, [0, 70]), 1e-12)


def test_draws(got):
    exponential, lognormal, integers, trials = got.draws.T
    assert stats.kstest(exponential, stats.expon.cdf).pvalue > 0.001
    assert stats.kstest(lognormal, stats.lognorm(0.5, scale=np.e).cdf).pvalue > 0.001
    assert stats.chisquare(np.bincount(integers.astype(int) + 3, minlength=7)).pvalue > 0.001
    assert stats.binomtest(int(trials.sum()), len(trials), 0.3).pvalue > 0.001


def test_iterate_with_events_and_a_minimum(got):
    x = 2 * got.start
    while (np.abs(x) <= 100).any():
        x = np.where(np.abs(x) <= 100, 2 * x, x)
    assert_array_equal(got.grown, x)
    assert_array_equal(got.events, x[x > 100])
    assert got.least == x.min()


def test_printing(got):
    arrays = (np.broadcast_to(np.arange(n) ** 2 - 5, (7, 2, n)) for n in (2, 40, 200))
    assert got.texts == "".join(f"{array};" for array in arrays)
