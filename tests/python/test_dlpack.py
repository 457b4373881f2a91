import gc
import subprocess
import weakref
from pathlib import Path

import numpy as np
import particles
import pytest
import torch


def rows(n=5):
    return np.arange(1.0, 3 * n + 1).reshape(n, 3).copy()


def unit(x):
    return x / np.linalg.norm(x, axis=1, keepdims=True)


@pytest.mark.parametrize("part", [np.s_[:], np.s_[1::2], np.s_[::-1, ::-1], np.s_[5:]])
def test_a_kernel_writes_into_numpy_memory(part):
    x, expected = rows(), rows()
    expected[part] = unit(expected[part])
    particles.normalize(x[part])
    np.testing.assert_allclose(x, expected, rtol=1e-15)


def test_a_kernel_writes_into_torch_memory():
    x = torch.tensor(rows().T.copy())
    particles.normalize(x.T[1:])
    np.testing.assert_allclose(x.T[1:], unit(rows()[1:]), rtol=1e-15)
    assert x[0, 0] == 1


@pytest.mark.parametrize(
    "dtype",
    [
        "?",
        "i1",
        "i2",
        "i4",
        "i8",
        "u1",
        "u2",
        "u4",
        "u8",
        "f2",
        "f4",
        "f8",
        "c8",
        "c16",
    ],
)
def test_every_type_makes_a_round_trip_without_a_copy(dtype):
    x = rows().astype(dtype)[::-1]
    back = np.from_dlpack(particles.share(x))
    assert back.__array_interface__ == x.__array_interface__
    if x.dtype.kind == "c":
        with pytest.raises(ValueError, match="cannot be assigned"):
            particles.Cloud(x)
    else:
        np.testing.assert_array_equal(np.from_dlpack(particles.Cloud(x).frozen()), x.T)


def test_every_half_converts_as_in_numpy():
    halves = np.arange(65535, dtype="u2").view("f2").reshape(-1, 3)
    converted = np.from_dlpack(particles.Cloud(halves).frozen())
    np.testing.assert_array_equal(converted, halves.T.astype("f8"))


@pytest.mark.parametrize("consume", [np.from_dlpack, torch.from_dlpack])
def test_writes_are_seen_on_the_other_side(consume):
    cloud = particles.Cloud(rows(2000))
    x = consume(cloud.positions())
    x[:] = 1
    assert cloud.total() == 6000
    cloud.shift(2)
    assert (consume(cloud.positions()) == 3).all()
    assert x[2, 1999] == 3


@pytest.mark.parametrize("consume", [np.from_dlpack, torch.from_dlpack])
def test_an_export_outlives_growth_and_its_array(consume):
    cloud = particles.Cloud(rows())
    x = consume(cloud.positions())
    cloud.resize(100000)
    del cloud
    gc.collect()
    particles.Cloud(np.zeros((5, 3)))
    np.testing.assert_array_equal(x, rows().T)
    assert consume(particles.Cloud(rows(0)).positions()).shape == (3, 0)


def test_an_import_lives_as_long_as_its_last_user():
    x = rows()
    alive = weakref.ref(x)
    unconsumed = particles.share(x).__dlpack__()
    del x
    assert alive() is not None
    del unconsumed
    assert alive() is None


@pytest.mark.parametrize("consume", [np.from_dlpack, torch.from_dlpack])
def test_an_exported_view_keeps_its_owner_alive(consume):
    box = particles.Box()
    alive = weakref.ref(box)
    corners = consume(box.corners())
    del box
    gc.collect()
    assert alive() is not None
    assert corners.tolist() == [[0, 0, 0], [1, 1, 1]]
    del corners
    assert alive() is None


def test_an_owner_is_freed_when_python_stops():
    python = Path(particles.__file__).with_name("python")
    script = "import numpy, particles; kept = numpy.from_dlpack(particles.Box().corners())"
    assert (
        "leaked"
        not in subprocess.run(
            [python, "-c", script], capture_output=True, text=True, check=True
        ).stderr
    )


def test_read_only_data_stays_read_only():
    x = rows()
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        particles.normalize(x)
    frozen = particles.Cloud(x).frozen()
    assert not np.from_dlpack(frozen).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        frozen.__dlpack__()


def test_the_arguments_of_the_protocol_are_followed():
    x = rows()
    shared = particles.share(x)
    assert shared.__dlpack_device__() == (1, 0)
    assert '"dltensor"' in repr(shared.__dlpack__(max_version=(0, 8), stream=-1))
    assert '"dltensor_versioned"' in repr(shared.__dlpack__(max_version=(2, 0)))
    assert np.shares_memory(np.from_dlpack(shared, device="cpu", copy=False), x)
    copied = np.from_dlpack(shared, copy=True)
    assert not np.shares_memory(copied, x)
    np.testing.assert_array_equal(copied, x)
    with pytest.raises(BufferError, match="stream must be None"):
        shared.__dlpack__(stream=1)
    with pytest.raises(BufferError, match="copy is False"):
        shared.__dlpack__(dl_device=(2, 0), copy=False)
    with pytest.raises(BufferError, match="kDLCUDA:0 is not in this build"):
        shared.__dlpack__(dl_device=(2, 0))
    with pytest.raises(TypeError, match="max_version"):
        shared.__dlpack__(max_version=1)


@pytest.mark.parametrize("copy", [1, np.True_, 0, np.False_])
def test_copy_counts_by_its_truth(copy):
    x = rows()
    assert np.shares_memory(np.from_dlpack(particles.share(x), copy=copy), x) != bool(copy)


def test_asarray_gives_the_numbers():
    x = rows()
    assert np.shares_memory(np.asarray(particles.share(x)), x)
    np.testing.assert_array_equal(np.array(particles.share(x), dtype="f4"), x)


class LegacyProducer:
    def __init__(self, array):
        self.capsule = array.__dlpack__()

    def __dlpack__(self, stream=None):
        return self.capsule

    def __dlpack_device__(self):
        return (1, 0)


def test_a_legacy_capsule_is_consumed_once():
    producer = LegacyProducer(rows())
    assert particles.Cloud(producer).total() == 120
    assert "used_dltensor" in repr(producer.capsule)
    with pytest.raises(ValueError, match="incorrect name"):
        particles.Cloud(producer)


def test_bad_input_is_refused_by_name():
    with pytest.raises(TypeError, match="no __dlpack__"):
        particles.normalize([1, 2, 3])
    with pytest.raises(ValueError, match="holds int64, not float64"):
        particles.normalize(np.ones((2, 3), "i8"))
    with pytest.raises(ValueError, match="static extent 3"):
        particles.normalize(np.ones((2, 4)))
    with pytest.raises(ValueError, match="bfloat16 is not supported"):
        particles.normalize(torch.ones(2, 3, dtype=torch.bfloat16))
