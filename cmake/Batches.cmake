# Compiles sources several at a time, as unity files. That halves the work of a whole build, but slows down a small change.
find_program(PYTHON3 python3 REQUIRED)

foreach(target objects audio command earmark-app unit-tests _core)
  if(NOT TARGET ${target})
    continue()
  endif()
  get_target_property(sources ${target} SOURCES)
  execute_process(COMMAND ${PYTHON3} tools/batches.py ${sources} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE batches COMMAND_ERROR_IS_FATAL ANY)
  foreach(source batch IN ZIP_LISTS sources batches)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes a source that is included for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endforeach()

# This finds files beside the binary that holds it, so the command must not get a copy along with the rest of a batch.
set_source_files_properties(src/base/resources.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
