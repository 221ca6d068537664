find_package(PkgConfig REQUIRED)
pkg_check_modules(decoders REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libebur128)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libavutil libswresample libhwy libutf8proc libxxhash sqlite3 taglib)
pkg_check_modules(http REQUIRED IMPORTED_TARGET cpp-httplib>=0.11.4)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Spectra REQUIRED)
find_package(TBB REQUIRED)
find_path(toml_INCLUDE_DIR toml++/toml.h REQUIRED)  # only its headers are used, so nothing more is loaded

# What the project's own sources compile and link with. Users of the public headers need none of it.
add_library(internals INTERFACE)
target_include_directories(internals INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(internals INTERFACE PkgConfig::libraries Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json
                      Spectra::Spectra TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(internals SYSTEM INTERFACE ${toml_INCLUDE_DIR})

find_library(uchardet_LIBRARY uchardet REQUIRED)
target_link_libraries(internals INTERFACE ${uchardet_LIBRARY})

# These three ship neither a CMake nor a pkg-config file.
foreach(name csv linear svm)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  find_path(${name}_INCLUDE_DIR ${name}.h PATH_SUFFIXES lib${name} REQUIRED)
  target_link_libraries(internals INTERFACE ${${name}_LIBRARY})
  target_include_directories(internals SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
endforeach()

# glibc has iconv built in. A prefix such as conda's may bring GNU's, whose header then comes first.
find_library(iconv_LIBRARY iconv PATHS ${libraries_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(iconv_LIBRARY)
  target_link_libraries(internals INTERFACE ${iconv_LIBRARY})
endif()
