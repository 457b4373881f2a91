# CPUs, with both components.
spack:
  repos:
    aether: ../../spack_repo/aether
  specs:
  - aether +openmp +kernels +mpi
  concretizer:
    unify: true
  view: true
