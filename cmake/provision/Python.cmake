# Finds a Python with NumPy 2, SciPy, h5py, VTK, PyTorch, nanobind, pytest, ruff and mypy, or makes one from
# conda-forge and PyPI in the user's cache.

function(aether_provision_python)
  set(check "import h5py, mypy, nanobind, numpy, pytest, ruff, scipy, torch, vtkmodules.vtkIOHDF
assert numpy.__version__ >= '2'")
  set(root ${AETHER_CACHE_DIR}/python)
  find_program(AETHER_SYSTEM_PYTHON python3)
  foreach(python ${Python_EXECUTABLE} ${root}/bin/python ${AETHER_SYSTEM_PYTHON})
    execute_process(COMMAND ${python} -c "${check}" RESULT_VARIABLE status ERROR_QUIET)
    if(status EQUAL 0)
      set(Python_EXECUTABLE ${python} CACHE FILEPATH "The Python of the example module" FORCE)
      return()
    endif()
  endforeach()

  find_program(AETHER_CONDA NAMES micromamba mamba conda)
  set(packages python=3.12 numpy>=2 scipy pytorch-cpu nanobind pytest ruff mypy pip)
  if(AETHER_CONDA)
    message(STATUS "Installing ${packages} in ${root}")
    file(REMOVE_RECURSE ${root})
    execute_process(COMMAND ${AETHER_CONDA} create -q -y -p ${root} -c conda-forge ${packages}
                    RESULT_VARIABLE status)
  endif()
  if(status EQUAL 0)
    # Each brings an HDF5 of its own. VTK's readers need none of its dependencies.
    execute_process(COMMAND ${root}/bin/python -m pip install -q --no-deps h5py vtk RESULT_VARIABLE status)
  endif()
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Cannot provision Python. Install micromamba, or set Python_EXECUTABLE to "
                        "a Python that has NumPy 2, SciPy, h5py, VTK, PyTorch, nanobind, pytest, ruff and mypy.")
  endif()
  set(Python_EXECUTABLE ${root}/bin/python CACHE FILEPATH "The Python of the example module" FORCE)
endfunction()

# Sets `launcher` to what must come before a program that loads a provisioned Kokkos as a plug-in:
# nothing, or the newer C library's loader that Kokkos's link options name.
function(aether_plugin_launcher launcher)
  get_target_property(options Kokkos::kokkoscore INTERFACE_LINK_OPTIONS)
  if(options MATCHES "--dynamic-linker=([^;]+)/([^;/]+)")
    set(${launcher} ${CMAKE_MATCH_1}/${CMAKE_MATCH_2} --library-path ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
endfunction()
