# AMD MI250. Set amdgpu_target to that of your GPU.
spack:
  repos:
    aether: ../../spack_repo/aether
  specs:
  - aether ~openmp +rocm amdgpu_target=gfx90a +mpi
  concretizer:
    unify: true
  view: true
