import re
import zlib
from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems import cmake
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import *

#: The source is the tree that holds this recipe: a checkout of any commit, or an unpacked archive.
SOURCE = Path(__file__).resolve().parents[5]
FOLDERS = ("cmake", "docs", "examples", "include", "perf", "src", "tests")


def source_version() -> str:
    """The release's number and a checksum of the library, so that Spack tells two trees apart."""
    header = (SOURCE / "include" / "aether" / "version.h").read_text()
    numbers = re.findall(r"#define AETHER_VERSION_[A-Z]+ (\d+)", header)
    checksum = zlib.crc32((SOURCE / "CMakeLists.txt").read_bytes())
    for folder in ("cmake", "include", "src"):
        for file in sorted((SOURCE / folder).rglob("*.*")):
            checksum = zlib.crc32(file.read_bytes(), checksum)
    return f"{'.'.join(numbers)}-{checksum}"


class Aether(cmake.CMakePackage, CudaPackage, ROCmPackage):
    """Structure-of-arrays storage, kernels, expressions and copies on Kokkos, for data that is
    many samples of one small fixed shape."""

    has_code = False  # Nothing is fetched.

    version(source_version())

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
        requires("^kokkos cxxstd=20", "^kokkos cxxstd=23")
        # Only Clang, and Cray's compiler that is built on it, compile CUDA themselves.
        for compiler in ("gcc", "nvhpc", "intel-oneapi-compilers"):
            depends_on("kokkos+wrapper", when=f"%cxx={compiler}")
            conflicts(f"^kokkos~wrapper %cxx={compiler}", msg="Only Clang needs no nvcc_wrapper")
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
    conflicts("^kokkos cuda_arch=none", when="+cuda", msg="Name the GPU, such as cuda_arch=90")
    conflicts(
        "^kokkos amdgpu_target=none", when="+rocm", msg="Name the GPU, such as amdgpu_target=gfx90a"
    )
    conflicts("^kokkos+cmake_lang", msg="Aether compiles its device code as the language CXX")
    conflicts("%gcc@:10", msg="Aether needs the C++20 of GCC 11")
    conflicts("%clang@:15", msg="Aether needs the C++20 of Clang 16")

    def do_stage(self, mirror_only: bool = False) -> None:
        super().do_stage(mirror_only)
        if self.spec.is_develop:
            return
        if str(self.spec.version) != source_version():
            raise InstallError(f"{SOURCE} has changed since this spec was made; concretize again")
        for name in FOLDERS:
            copy_tree(str(SOURCE / name), join_path(self.stage.source_path, name))
        for name in ("CMakeLists.txt", "README.md"):
            copy(str(SOURCE / name), self.stage.source_path)

    def compiler_args(self) -> List[str]:
        """Names the compiler that Kokkos has taken for a GPU. Otherwise Spack's own is right."""
        spec = self.spec
        if spec.satisfies("^kokkos+wrapper"):
            return [self.define("CMAKE_CXX_COMPILER", spec["kokkos"].package.kokkos_cxx)]
        is_clang = spec.satisfies("%cxx=llvm") or spec.satisfies("%cxx=llvm-amdgpu")
        if spec.satisfies("+rocm") and not is_clang:
            return [self.define("CMAKE_CXX_COMPILER", spec["hip"].hipcc)]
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
        cache_extra_test_sources(
            self.pkg, ["README.md", "examples", join_path("tests", "consumer")]
        )
