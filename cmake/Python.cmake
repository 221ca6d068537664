find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

sources_in(sources python/bindings)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE earmark)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/lib LIBRARY_OUTPUT_DIRECTORY python/earmark)

if(SKBUILD)
  install(TARGETS _core DESTINATION earmark)
else()
  # So that the tests can import the package from build/python.
  file(GLOB_RECURSE modules RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS python/*.py)
  foreach(module ${modules})
    configure_file(${module} ${module} COPYONLY)
  endforeach()
endif()
