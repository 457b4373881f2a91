# NVIDIA H100. Set cuda_arch to that of your GPU.
spack:
  repos:
    aether: ../../spack_repo/aether
  specs:
  - aether +cuda cuda_arch=90 +mpi
  concretizer:
    unify: true
  view: true
