from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems import cmake
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import *


class Aether(cmake.CMakePackage, CudaPackage, ROCmPackage):
    """Structure-of-arrays storage, kernels, expressions and copies on Kokkos, for data that is
    many samples of one small fixed shape."""

    # The source is the clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    version("main", branch="main")

    test_requires_compiler = True

    variant("openmp", default=True, description="Run host kernels with OpenMP")
    variant("sycl", default=False, description="Run device kernels with SYCL")
    variant("kernels", default=False, description="Provide aether::kernels, on Kokkos Kernels")
    variant("mpi", default=False, description="Provide aether::mpi")
    variant("hdf5", default=False, description="Provide aether::hdf5")
    variant("shared", default=True, description="Build shared libraries")
    variant("check_bounds", default=False, description="Check every index, in dependents too")
    variant("check_teams", default=False, description="Find races in team kernels on a CPU")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("dlpack@1.0:1")
    depends_on("kokkos@4.5:5")
    depends_on("kokkos+pic", when="+shared")
    depends_on("kokkos-kernels@4.5:5", when="+kernels")
    depends_on("kokkos-kernels+cuda", when="+kernels+cuda")
    depends_on("mpi@3:", when="+mpi")
    conflicts("^mpich~romio", when="+mpi", msg="aether::mpi saves and loads files with MPI-IO")
    depends_on("hdf5@1.10.2:", when="+hdf5")
    depends_on("hdf5~mpi", when="+hdf5~mpi")
    depends_on("c", type="build", when="+hdf5")
    depends_on("googletest+gmock", type="test")
    depends_on("lapack", type="test", when="+kernels")

    # Aether runs on Kokkos's default back end, so both must agree on what is off, too.
    for backend in ("openmp", "cuda", "rocm", "sycl"):
        depends_on(f"kokkos+{backend}", when=f"+{backend}")
        depends_on(f"kokkos~{backend}", when=f"~{backend}")
    for backend in ("threads", "hpx", "openmptarget"):
        conflicts(f"^kokkos+{backend}", msg=f"Aether does not support Kokkos's {backend} back end")

    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")

    with when("+cuda"):
        depends_on("cuda@12.2:")
        depends_on("kokkos+wrapper cxxstd=20")
        # Kokkos 5 always has device lambdas, and no longer has the variant.
        requires("^kokkos+cuda_lambda", when="^kokkos@:4")
    conflicts(
        "^kokkos@:4.7.01",
        when="+cuda ^cuda@12.9:",
        msg="Kernels from CUDA 12.9 on misread the mdspan of Kokkos before 4.7.02",
    )
    depends_on("hip@6.2:", when="+rocm")
    requires("%oneapi@2025:", when="+sycl", msg="SYCL needs Intel's compiler")

    for one, other in (("cuda", "rocm"), ("cuda", "sycl"), ("rocm", "sycl")):
        conflicts(f"+{one}", when=f"+{other}", msg="Kokkos takes one GPU back end at a time")
    conflicts("+cuda", when="cuda_arch=none", msg="Name the GPU, such as cuda_arch=90")
    conflicts("+rocm", when="amdgpu_target=none", msg="Name the GPU, such as amdgpu_target=gfx90a")
    conflicts("^kokkos+cmake_lang", msg="Aether compiles its device code as the language CXX")
    conflicts("%gcc@:11", msg="Aether needs the C++20 of GCC 12")
    conflicts("%clang@:15", msg="Aether needs the C++20 of Clang 16")

    def compiler_args(self) -> List[str]:
        """Names the compiler that Kokkos needs for a GPU. Otherwise Spack's own is right."""
        if self.spec.satisfies("+cuda"):
            return [self.define("CMAKE_CXX_COMPILER", self.spec["kokkos"].package.kokkos_cxx)]
        if self.spec.satisfies("+rocm"):
            return [self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc)]
        return []

    def test_consumer(self) -> None:
        """build and run the examples against the installed package"""
        source = join_path(self.test_suite.current_test_cache_dir, "tests", "consumer")
        optional = ("hdf5", "kernels", "mpi")
        components = [name for name in optional if self.spec.satisfies(f"+{name}")]
        prefixes = [spec.prefix for spec in self.spec.traverse(deptype="link")]
        tools = self.spec["cmake"].prefix.bin
        run_cmake = Executable(tools.cmake)
        run_cmake(
            f"-S{source}",
            "-Bconsumer",
            *self.compiler_args(),
            self.define("CMAKE_PREFIX_PATH", prefixes),
            self.define("COMPONENTS", components),
        )
        run_cmake("--build", "consumer")
        Executable(tools.ctest)("--test-dir", "consumer", "--output-on-failure", "--no-tests=error")


class CMakeBuilder(cmake.CMakeBuilder):
    def cmake_args(self) -> List[str]:
        return [
            *self.pkg.compiler_args(),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("AETHER_ENABLE_KERNELS", "kernels"),
            self.define_from_variant("AETHER_ENABLE_MPI", "mpi"),
            self.define_from_variant("AETHER_ENABLE_HDF5", "hdf5"),
            self.define_from_variant("AETHER_CHECK_BOUNDS", "check_bounds"),
            self.define_from_variant("AETHER_CHECK_TEAMS", "check_teams"),
            self.define("AETHER_BUILD_TESTS", self.pkg.run_tests),
        ]

    def check(self) -> None:
        """Runs the tests, except the long ones, which need up to 9 GB."""
        with working_dir(self.build_directory):
            ctest("--output-on-failure", "--no-tests=error", "--exclude-regex", "[.]long[.]")

    @run_after("install")
    def keep_consumer(self) -> None:
        cache_extra_test_sources(self.pkg, ["examples", join_path("tests", "consumer")])
