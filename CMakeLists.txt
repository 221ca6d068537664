cmake_minimum_required(VERSION 3.25)
project(earmark VERSION 0.1.0 DESCRIPTION "Sorts music by ear" LANGUAGES CXX)

option(EARMARK_TESTS "Build the unit tests" OFF)
option(EARMARK_QUICK_BUILD "With the tests: optimise only the library, which saves minutes" OFF)
option(EARMARK_BATCHES "Compile several sources as one file, which is quicker for a whole build" OFF)
option(EARMARK_PYTHON "Build the Python module, as pip always does" OFF)
option(EARMARK_BUNDLE "With the module: build for ./dev bundle" OFF)
option(EARMARK_WERROR "Treat compiler warnings as errors" OFF)
set(EARMARK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

# The library finds its worker, network and models in earmark/ beside itself, here as when installed.
set(RESOURCE_DIR ${PROJECT_BINARY_DIR}/lib/earmark)

function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The shared library exports only the public API. The worker, the tools and the unit tests link what they need of `core`.
sources_in(sources src/base src/collection src/correcting src/dsp src/evaluate src/features src/index src/learn
           src/library src/midi src/mix src/model src/neighbours src/net src/os src/player src/playlist
           src/report src/tagfile src/tagging src/training src/word src/yours)
add_library(objects OBJECT ${sources} src/audio/converter.cpp src/audio/samples.cpp)
target_link_libraries(objects PRIVATE internals)
precompile(objects <Eigen/Core>)
add_library(core STATIC $<TARGET_OBJECTS:objects>)
target_link_libraries(core PUBLIC internals)
add_library(earmark SHARED $<TARGET_OBJECTS:objects>)
target_compile_features(earmark PUBLIC cxx_std_20)
target_include_directories(earmark PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(earmark PRIVATE $<BUILD_INTERFACE:internals>)
set_target_properties(earmark PROPERTIES LIBRARY_OUTPUT_DIRECTORY lib)

# Only the worker loads FFmpeg's decoders: a crash in one stays there, and other commands start quickly.
sources_in(sources src/audio src/meter)
list(FILTER sources EXCLUDE REGEX "/(converter|samples)\\.cpp$")
add_library(audio OBJECT ${sources})
target_link_libraries(audio PUBLIC core PkgConfig::decoders)

add_library(earmark-decoder MODULE src/worker/decoder.cpp src/worker/playback.cpp)
target_link_libraries(earmark-decoder PRIVATE audio)
set_target_properties(earmark-decoder PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${RESOURCE_DIR})

add_executable(earmark-worker src/worker/main.cpp)
target_link_libraries(earmark-worker PRIVATE core)
add_dependencies(earmark-worker earmark-decoder)
set_target_properties(earmark-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${RESOURCE_DIR})

sources_in(sources src/cli)
add_executable(command ${sources})
# The shared library comes first, so that only what it does not export, src/os, is taken from `core`.
target_link_libraries(command PRIVATE earmark core CLI11::CLI11)
precompile(command <CLI/CLI.hpp>)
target_compile_definitions(command PRIVATE EARMARK_VERSION="${PROJECT_VERSION}")
set_target_properties(command PROPERTIES OUTPUT_NAME earmark)

# Only `earmark app` loads the HTTP library, and with it OpenSSL.
sources_in(sources src/app)
add_library(earmark-app MODULE ${sources})
target_link_libraries(earmark-app PRIVATE earmark core PkgConfig::http)
target_compile_options(earmark-app PRIVATE -Og)  # its work is the library's, and -O2 would take a minute to compile
precompile(earmark-app <nlohmann/json.hpp>)
add_dependencies(command earmark-app)
set_target_properties(earmark-app PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${RESOURCE_DIR})

include(cmake/Resources.cmake)
include(cmake/Install.cmake)
if(EARMARK_PYTHON OR SKBUILD)
  include(cmake/Python.cmake)
endif()
if(EARMARK_BUNDLE)
  include(cmake/Bundle.cmake)
endif()

if(EARMARK_TESTS)
  find_package(GTest REQUIRED)
  sources_in(sources tests/unit)
  add_executable(unit-tests ${sources})
  target_link_libraries(unit-tests PRIVATE audio GTest::gtest_main)
  precompile(unit-tests <Eigen/Core> <gtest/gtest.h>)
  set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY lib)
  target_compile_definitions(unit-tests PRIVATE SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared" CHECKPOINT="${CHECKPOINT}")
  if(EARMARK_QUICK_BUILD)
    foreach(target command earmark-app unit-tests)
      target_compile_options(${target} PRIVATE -O0)
    endforeach()
  endif()
  # tests/fuzz/run.sh builds these. The target only tells clang-tidy where their headers are.
  sources_in(sources tests/fuzz)
  add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fuzzers PRIVATE internals)
  add_executable(example examples/label/main.cpp)
  target_link_libraries(example PRIVATE earmark)
endif()

add_executable(levels EXCLUDE_FROM_ALL tools/levels.cpp)
target_link_libraries(levels PRIVATE audio)
set_target_properties(levels PROPERTIES RUNTIME_OUTPUT_DIRECTORY lib)

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
foreach(source ${benchmarks})
  cmake_path(GET source STEM name)
  add_executable(bench-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench-${name} PRIVATE core)
  set_target_properties(bench-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY lib)
endforeach()
add_library(bench-avx2 MODULE EXCLUDE_FROM_ALL bench/preload/avx2.cpp)
target_link_libraries(bench-avx2 PRIVATE internals)
set_target_properties(bench-avx2 PROPERTIES PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY lib)

if(EARMARK_BATCHES)
  include(cmake/Batches.cmake)
endif()
