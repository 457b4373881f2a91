"""The series that the examples write, as VTK reads them."""

import os
import subprocess

import numpy as np
from numpy.testing import assert_allclose
from test_hdf5 import steps, values
from vtkmodules.util.numpy_support import vtk_to_numpy


def run(program, *arguments, ranks=2):
    command = [*os.environ["MPIEXEC"].split(), ranks, os.environ[program], *arguments]
    return subprocess.check_output(list(map(str, command)), text=True)


def test_the_cavity_goes_on_with_its_series(tmp_path):
    path = tmp_path / "cavity.vtkhdf"
    common = ["--folder", tmp_path / "run", "--output", path, "--output-every", 4]
    run("CAVITY", "--cells", 9, "--reynolds", 10, "--steps", 6, *common)
    run("CAVITY", "--restart", "--steps", 9, *common, ranks=1)
    *_, (_, data) = found = list(steps(path))
    assert [when for when, _ in found] == [0, 4, 6, 8, 9]
    v, u = np.load(tmp_path / "run" / "velocity.npy").reshape(2, -1)
    assert_allclose(values(data, "velocity"), np.transpose([u, v, 0 * u]), atol=1e-14)


def test_the_melt_shows_every_atom(tmp_path):
    path = tmp_path / "melt.vtkhdf"
    text = run("LENNARD_JONES", "--cells", 7, "--steps", 5, "--output", path, "--output-every", 2)
    times = []
    for when, data in steps(path):
        times.append(when)
        assert len(set(values(data, "id"))) == data.GetNumberOfPoints() == 4 * 7**3
        assert_allclose(np.ptp(vtk_to_numpy(data.GetPoints().GetData()), axis=0), 11.4, atol=0.6)
    assert_allclose(times, [0, 0.01, 0.02, 0.025])
    assert_allclose(1.5 * np.mean(values(data, "velocity") ** 2), float(text.split()[-1]))


def test_the_solver_shows_the_vortex(tmp_path):
    path = tmp_path / "vortex.vtkhdf"
    case = ["--case", "taylor-green", "--elements", 3, "--degree", 5, "--final-time", 0]
    run("EULER3D", *case, "--output", path)
    ((_, data),) = steps(path)
    x, y, z = np.transpose([data.GetPoint(k) for k in range(18**3)])
    wanted = [np.sin(x) * np.cos(y) * np.cos(z), -np.cos(x) * np.sin(y) * np.cos(z), 0 * x]
    assert_allclose(values(data, "velocity").T, wanted, atol=1e-3)
    assert_allclose(values(data, "density"), 1)
