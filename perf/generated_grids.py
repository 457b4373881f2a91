"""Times the steps of grids.cpp in two code generators, as outside references.

It needs the packages devito and lbmpy. Neither step fills ghosts.
"""

import statistics
import timeit
from collections.abc import Callable

import devito  # type: ignore[import-not-found, unused-ignore]
import lbmpy  # type: ignore[import-not-found, unused-ignore]
import numpy as np
import pystencils  # type: ignore[import-not-found, unused-ignore]


def milliseconds(step: Callable[[], object]) -> float:
    return 1e3 * statistics.median(timeit.repeat(step, number=1, repeat=31))


def seven_points(edge: int) -> float:
    devito.configuration["log-level"] = "ERROR"
    grid = devito.Grid(shape=(edge,) * 3, extent=(edge - 1.0,) * 3, dtype=np.float64)
    u = devito.TimeFunction(name="u", grid=grid, space_order=2)
    u.data[:] = 1
    operator = devito.Operator(devito.Eq(u.forward, u + 0.1 * u.laplace), language="openmp")
    steps = 10
    return milliseconds(lambda: operator.apply(time_M=steps - 1)) / steps


def d3q19(edge: int) -> float:
    cells = [np.ones((edge + 2,) * 3 + (19,), order="F") for _ in range(2)]
    now, following = pystencils.fields("src(19), dst(19): [3D]", src=cells[0], dst=cells[1])
    rule = lbmpy.create_lb_update_rule(
        lbm_config=lbmpy.LBMConfig(
            stencil=lbmpy.LBStencil(lbmpy.Stencil.D3Q19),
            relaxation_rate=1.5,
            compressible=True,
            zero_centered=False,
        ),
        lbm_optimisation=lbmpy.LBMOptimisation(
            symbolic_field=now, symbolic_temporary_field=following
        ),
    )
    config = pystencils.CreateKernelConfig(target=pystencils.Target.CurrentCPU)
    config.cpu.openmp.enable = True
    config.cpu.vectorize.enable = True
    config.cpu.vectorize.assume_inner_stride_one = True
    kernel = pystencils.create_kernel(rule, config).compile()
    return milliseconds(lambda: kernel(src=cells[0], dst=cells[1]))


if __name__ == "__main__":
    print(f"Devito {devito.__version__}, 7 points at 256^3: {seven_points(256):.2f} ms")
    print(f"lbmpy {lbmpy.__version__}, D3Q19 at 128^3: {d3q19(128):.2f} ms")
