# How the bundle's build differs from the ordinary one. tools/bundle/parts.py has filled this folder.
# Nearly every object is compiled as usual, so that ccache has it. FFmpeg's headers are Debian's, and its libraries are
# exchanged for the bundle's own, of the same version, when it is packed.
set(parts ${PROJECT_BINARY_DIR}/parts)

set_target_properties(PkgConfig::http PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${parts}/include
                      INTERFACE_COMPILE_OPTIONS "" INTERFACE_LINK_LIBRARIES "")

# Python's stable ABI serves every later version. nanobind then needs its own package, nanobind-backend, beside it.
sources_in(sources python/bindings)
nanobind_add_module(_core_stable NB_SUPPRESS_WARNINGS BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11 ${sources})
target_link_libraries(_core_stable PRIVATE earmark)
set_target_properties(_core_stable PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY python/earmark)

foreach(target earmark command earmark-worker earmark-decoder earmark-app _core _core_stable)
  target_link_libraries(${target} PRIVATE ${parts}/older_hypot.o ${parts}/older_wait.o)
  target_link_options(${target} PRIVATE
                      LINKER:--wrap=hypot,--wrap=hypotf,--wrap=_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE)
endforeach()
