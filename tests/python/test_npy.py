"""Files that NumPy wrote, through Aether, and back into NumPy."""

import itertools
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

REAL = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]


@pytest.fixture
def source(tmp_path):
    return tmp_path / "from.npy"


def run(mode, source):
    command = [os.environ["NPY_ROUND_TRIP"], mode, source, source.with_name("to.npy")]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def through_aether(mode, source):
    result = run(mode, source)
    assert result.returncode == 0, result.stderr
    return np.load(source.with_name("to.npy"), allow_pickle=False)


def random_array(shape, dtype):
    generator = np.random.default_rng(16)
    values = generator.integers(0, 2 if dtype.kind == "b" else 120, shape)
    if dtype.kind == "c":
        values = values + 1j * generator.integers(-9, 9, shape)
    return np.asarray(values / 8 if dtype.kind in "fc" else values).astype(dtype)


@pytest.mark.parametrize("code", [*REAL, "c8", "c16"])
def test_every_form_comes_back(source, code):
    shapes = itertools.cycle(
        [(2, 3, 4), (), (5,), (0, 3), (3, 7), (1, 2, 1, 2, 1, 2, 1, 2), (4, 0)]
    )
    for version, byte_order, order in itertools.product([1, 2, 3], "<>", "CF"):
        array = np.asarray(random_array(next(shapes), np.dtype(byte_order + code)), order=order)
        with source.open("wb") as file:
            np.lib.format.write_array(file, array, version=(version, 0))
        back = through_aether("tensor", source)
        np.testing.assert_array_equal(back, array.astype(code), strict=True)


@pytest.mark.parametrize("code", REAL)
def test_an_array_converts_and_takes_rows(source, code):
    array = random_array((3, 11), np.dtype(">" + code))
    np.save(source, array)
    np.testing.assert_array_equal(
        through_aether("to_rows", source), array.T.astype("f8"), strict=True
    )
    np.save(source, array.T)
    assert "samples_first" in run("array", source).stderr
    np.testing.assert_array_equal(
        through_aether("from_rows", source), array.astype("f8"), strict=True
    )


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([{}, None]), "Python objects"),
        (np.zeros(2, [("x", "f8"), ("id", "i4")]), "structured"),
        (np.zeros(2, [(f"field{k}", "f8") for k in range(900)]), "structured"),
        (np.array(["text"]), "strings"),
        (np.zeros(2, "datetime64[s]"), "dates"),
    ],
)
def test_other_types_are_refused_by_name(source, array, message):
    np.save(source, array)
    assert message in run("tensor", source).stderr


def test_an_archive_is_refused_by_name(source):
    with source.open("wb") as file:
        np.savez(file, x=np.zeros(3))
    assert ".npz" in run("tensor", source).stderr


def test_numpy_opens_the_stored_files():
    stored = Path(__file__).parents[1] / "stored"
    r, c, i = np.indices((2, 3, 4))
    np.testing.assert_array_equal(np.load(stored / "array-0.2.npy"), 100 * r + 10 * c + i + 0.5)
    assert list(np.load(stored / "lennard_jones-0.2/checkpoint.npy")) == [
        1,
        1,
        0,
        20,
        2,
        0.15,
        1.5,
        20,
    ]
    assert np.load(stored / "euler3d-0.2/checkpoint-0/u.npy").shape == (5, 3, 3, 3, 8)
