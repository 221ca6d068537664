# The network's weights are a dependency: they come from its author's wheel, and are pruned by the build.
set(EARMARK_MUSICNN_WHEEL "$ENV{EARMARK_MUSICNN_WHEEL}" CACHE FILEPATH
    "musicnn-0.1.0-py3-none-any.whl, for a build without a network")
set(musicnn_sha256 f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa)
set(in_wheel musicnn/MSD_musicnn/.data-00000-of-00001)
set(CHECKPOINT ${PROJECT_BINARY_DIR}/${in_wheel})

if(NOT EXISTS ${CHECKPOINT})
  set(wheel ${EARMARK_MUSICNN_WHEEL})
  if(NOT wheel)
    set(wheel ${PROJECT_BINARY_DIR}/musicnn-0.1.0-py3-none-any.whl)
    find_program(PIP NAMES pip3 pip REQUIRED)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH  # an isolated build hides pip with it
                            ${PIP} download --quiet --no-deps --only-binary :all: --dest ${PROJECT_BINARY_DIR}
                            musicnn==0.1.0 RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "pip could not download musicnn 0.1.0. Set EARMARK_MUSICNN_WHEEL to a copy of its wheel.")
    endif()
  endif()
  file(SHA256 ${wheel} found)
  if(NOT found STREQUAL musicnn_sha256)
    message(FATAL_ERROR "${wheel} is not the wheel of musicnn 0.1.0: its SHA-256 should be ${musicnn_sha256}.")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${PROJECT_BINARY_DIR} PATTERNS ${in_wheel})
endif()

add_executable(prune tools/prune.cpp)
target_link_libraries(prune PRIVATE core)
file(MAKE_DIRECTORY ${RESOURCE_DIR})
add_custom_command(OUTPUT ${RESOURCE_DIR}/musicnn.weights COMMAND prune ${CHECKPOINT} ${RESOURCE_DIR}/musicnn.weights
                   DEPENDS prune COMMENT "Pruning musicnn")
add_custom_target(network ALL DEPENDS ${RESOURCE_DIR}/musicnn.weights)

file(GLOB models CONFIGURE_DEPENDS models/*.model)
foreach(model ${models})
  configure_file(${model} ${RESOURCE_DIR} COPYONLY)
endforeach()

include(cmake/Pages.cmake)
