"""Aether's files in h5py and VTK, and h5py's files in Aether."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOHDF import vtkHDFReader

on_ranks = pytest.mark.parametrize("ranks", [1, 3])


def command(*arguments):
    return [os.environ["HDF5_FILES"], *map(str, arguments)]


def run(*arguments, ranks=1, status=0):
    launcher = [*os.environ["MPIEXEC"].split(), str(ranks)] if ranks > 1 else []
    result = subprocess.run(
        launcher + command(*arguments), capture_output=True, text=True, check=False
    )
    assert result.returncode == status, result.stderr
    return result.stderr


def steps(path):
    """The time and the data of each step, as VTK reads them."""
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
    for when in times or [None]:
        reader.Update() if when is None else reader.UpdateTimeStep(when)
        yield when, reader.GetOutput()


def values(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def numbered(count, start=0):
    return np.outer(start + np.arange(count), [1, 10, 100])


@on_ranks
def test_h5py_reads_every_kind(tmp_path, ranks):
    run("kinds", tmp_path / "x.h5", ranks=ranks)
    x = numbered(5).T.astype(float)
    cells = np.arange(24, dtype="f4").reshape(2, 3, 4)
    matrix = np.array([[1, 2], [3, 4]], "i4")
    wanted = {
        "atoms/x": x,
        "atoms/rows": x.T,
        "bool": x > 15,
        "half": x.astype("f2"),
        "bytes": x.clip(0, 255).astype("u1"),
        "complex": x * (1 - 2j),
        "none": x[:, :0],
        "grid": np.array([cells, -cells]),
        "matrix": matrix,
    }
    with h5py.File(tmp_path / "x.h5") as file:
        for name, array in wanted.items():
            assert_array_equal(file[name][...], array, strict=True)
        assert file["atoms/rows"].compression == "gzip"
        assert dict(file.attrs) == {"time": 1.5, "done": True}
        assert_array_equal(file["atoms/x"].attrs["box"], matrix)
        assert file["atoms"].attrs["Länge"] == "<m/s> & 100%"


@on_ranks
def test_aether_loads_what_h5py_writes(tmp_path, ranks):
    x = np.random.default_rng(30).integers(0, 100, (7, 23))
    large = np.arange(5 * 300_001.0).reshape(5, -1)
    cases = [
        {"data": x.astype(">f8")},
        {"data": x.astype(">i2"), "chunks": (3, 5), "compression": "gzip", "shuffle": True},
        {"data": x.astype(">f2"), "chunks": (7, 1), "fletcher32": True},
        {"data": x > 50},
        {"data": (x * (1 + 2j)).astype(">c8")},
        {"data": x * (1 + 2j), "compression": "gzip"},
        {"data": x % 2, "dtype": h5py.enum_dtype({"off": 0, "on": 1}, "i4")},
        {"data": large, "chunks": (2, 70_000)},
        {"shape": (2, 4), "dtype": "f4", "fillvalue": 3},
        {"shape": (2, 0), "dtype": "f4"},
    ]
    source, result = tmp_path / "x.h5", tmp_path / "x.npy"
    with h5py.File(source, "w", userblock_size=512) as file:
        wanted = {str(k): file.create_dataset(str(k), **c)[...] for k, c in enumerate(cases)}
        file["null"] = h5py.Empty("f4")
        file["elsewhere"] = h5py.ExternalLink("other.h5", "x")
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["x"] = x
    for name, array in (wanted | {"null": np.zeros((0, 0)), "elsewhere": x}).items():
        run("complex" if array.dtype.kind == "c" else "real", source, name, result, ranks=ranks)
        assert_array_equal(np.load(result), array)


def test_what_cannot_be_loaded_gets_one_message(tmp_path):
    source = tmp_path / "x.h5"
    with h5py.File(source, "w") as file:
        file["text"] = [["a"]]
        file["records"] = np.zeros((1, 1), "i4,f8")
        file["long"] = np.zeros((1, 1), np.longdouble)
        file["complex"] = [[1j]]
        file["line"] = [1.0]
        file["dangling"] = h5py.SoftLink("/nowhere")
        file.create_dataset("lzf", data=np.zeros((9, 99)), compression="lzf")
        file.create_virtual_dataset("virtual", h5py.VirtualLayout((1, 1), "f8"))
    causes = {
        "text": "holds strings",
        "records": "a structured type",
        "long": "more than 64 bits",
        "complex": "cannot be assigned",
        "line": "has the shape (1",
        "dangling": "cannot be read",
        "lzf": "needs the filter 32000 (lzf)",
        "virtual": "is a virtual dataset",
        "missing": "does not exist",
    }
    for name, cause in causes.items():
        lines = run("real", source, name, tmp_path / "x.npy", status=1).splitlines()
        (message,) = (line for line in lines if "aether" in line or "HDF5" in line)
        assert f"{source}:{name}" in message
        assert cause in message


@on_ranks
@pytest.mark.parametrize(
    ("mode", "points", "spacing", "origin"),
    [
        ("line", (7, 1, 1), (1, 1, 1), (0, 0, 0)),
        ("plane", (4, 3, 1), (0.25, 0.5, 1), (2, -1, 0)),
        ("box", (4, 3, 2), (0.5, 0.5, 0.5), (0, 0, 0)),
        ("wall", (1, 3, 2), (1, 1, 1), (0, 0, 0)),
        ("slab", (4, 1, 3), (1, 1, 1), (0, 0, 0)),
    ],
)
def test_vtk_reads_grids_after_a_move(tmp_path, ranks, mode, points, spacing, origin):
    (tmp_path / "run").mkdir()
    run(mode, tmp_path / "run" / "50%b flow.vtkhdf", ranks=ranks)
    (tmp_path / "run").rename(tmp_path / "moved")
    u = np.arange(np.prod(points))
    cells = np.transpose(np.unravel_index(u, points, order="F"))
    times = []
    for step, (when, data) in enumerate(steps(tmp_path / "moved" / "50%b flow.vtkhdf")):
        times.append(when)
        assert_array_equal([data.GetPoint(k) for k in u], cells * spacing + origin)
        assert_array_equal(values(data, "u"), u + step)
        assert_array_equal(values(data, "ρ 100%b"), np.outer(u, [1, 2, 3]))
        assert_array_equal(values(data, "tensor"), np.outer(u, [1, 2, 3, 4]))
    assert times == [0.5 * step for step in range(20)]


def check_points(path, starts, scale):
    """Returns the number of steps."""
    step = -1
    for step, (when, data) in enumerate(steps(path)):
        x = numbered(scale * (step % 5), starts(step) + step)
        assert when in (step, None)
        assert data.GetNumberOfPoints() == len(x)
        if len(x) == 0:
            continue
        assert_array_equal(vtk_to_numpy(data.GetPoints().GetData()), x)
        assert_array_equal(vtk_to_numpy(data.GetVerts().GetConnectivityArray()), range(len(x)))
        assert_array_equal(vtk_to_numpy(data.GetVerts().GetOffsetsArray()), [0, len(x)])
        assert_array_equal(values(data, "v"), -x)
        assert_array_equal(values(data, "id"), x[:, 0])
        assert_array_equal(values(data, "far"), np.linalg.norm(x, axis=1) > 500)
        assert_array_equal(values(data, "half"), 1)
    return step + 1


@on_ranks
def test_vtk_reads_points_after_a_restart(tmp_path, ranks):
    path = tmp_path / "atoms.vtkhdf"
    run("points", path, 0, 1, 0, 3, ranks=ranks)
    assert check_points(path, lambda _: 0, 3) == 1
    run("points", path, 1, 60, 0, 3, ranks=ranks)
    assert check_points(path, lambda _: 0, 3) == 60
    run("points", path, 47, 55, 1000, 3)
    assert check_points(path, lambda step: 1000 * (step >= 47), 3) == 55


def test_points_in_a_plane_get_a_third_coordinate(tmp_path):
    run("flat", tmp_path / "flat.vtkhdf")
    ((_, data),) = steps(tmp_path / "flat.vtkhdf")
    assert_array_equal(vtk_to_numpy(data.GetPoints().GetData()), [[1, 2, 0], [3, 4, 0]])


def test_a_kill_costs_at_most_one_step(tmp_path):
    path = tmp_path / "atoms.vtkhdf"
    count = 0
    for delay in np.random.default_rng(31).uniform(0, 0.02, 8):
        arguments = command("points", path, count, 10**6, 0, 2000)
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as writer:
            first = writer.stdout.readline()
            time.sleep(delay)
            writer.kill()
            finished = int([first, *writer.stdout][-1]) + 1
        count = check_points(path, lambda _: 0, 2000)
        assert count in (finished, finished + 1)


def test_stored_series_show_their_values(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "stored" / "series-0.3", tmp_path / "old")
    for step, (_, data) in enumerate(steps(tmp_path / "old" / "points.vtkhdf")):
        assert_array_equal(values(data, "id"), [step + 7] * 2)
    assert [values(data, "u")[5] for _, data in steps(tmp_path / "old" / "grid.vtkhdf")] == [1, 2]
