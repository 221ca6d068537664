if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Options structs are filled by name, leaving the other members at their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition -fno-math-errno)
# GCC 12 vectorises little at -O2, and takes every empty std::optional for an uninitialised value.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic;-Wno-maybe-uninitialized>")
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wcomma>)
add_link_options(LINKER:--as-needed)
if(EARMARK_WERROR)
  add_compile_options(-Werror)
endif()
if(EARMARK_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${EARMARK_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${EARMARK_SANITIZE})
  if(EARMARK_SANITIZE MATCHES address)
    # AddressSanitizer reports a bad pointer when it is used. Checking it beforehand too doubles the optimiser's work.
    add_compile_options(-fno-sanitize=null,object-size,pointer-overflow)
  endif()
  # Their reads and writes are still checked, but their sums must stay in registers, or the tests take far too long.
  set_source_files_properties(src/base/kernel.cpp src/dsp/fourier.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
                              "-O2;-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope")
endif()

# Parsing these headers is half of the time of a build. clang-tidy works without them, and so finds a missing include.
function(precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <optional> <span>
                            <string> <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()
