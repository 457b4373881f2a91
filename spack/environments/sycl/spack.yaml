# Intel Data Center GPU Max. Set intel_gpu_arch to that of your GPU.
spack:
  repos:
    aether: ../../spack_repo/aether
  specs:
  - aether ~openmp +sycl +mpi %oneapi ^kokkos intel_gpu_arch=intel_pvc
  concretizer:
    unify: true
  view: true
