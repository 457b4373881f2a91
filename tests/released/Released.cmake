# Sets `tree` to a folder that holds the released commit, from the history of this clone.
function(aether_released_tree tree)
  set(commit 7861891)
  set(folder ${PROJECT_BINARY_DIR}/released-${commit})
  if(NOT EXISTS ${folder})
    execute_process(COMMAND git archive --output=${folder}.tar ${commit} RESULT_VARIABLE status
                    WORKING_DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../..)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "The released commit ${commit} is not here. Use a git clone with its history.")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${folder}.tar DESTINATION ${folder})
  endif()
  set(${tree} ${folder} PARENT_SCOPE)
endfunction()
