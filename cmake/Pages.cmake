# The files of web/ are compiled in, as the table that src/report/assets.hpp declares.
file(GLOB_RECURSE files CONFIGURE_DEPENDS web/*.css web/*.html web/*.js web/*.svg)
set(rows "")
foreach(file ${files})
  file(READ ${file} text)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/web OUTPUT_VARIABLE name)
  string(APPEND rows "{\"${name}\", R\"asset(${text})asset\"sv},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
file(CONFIGURE OUTPUT assets.cpp @ONLY CONTENT [[
#include "report/assets.hpp"
using namespace std::string_view_literals;
std::span<const earmark::report::Asset> earmark::report::assets() {
  static constexpr Asset all[] = {@rows@};
  return all;
}
]])
target_sources(objects PRIVATE ${PROJECT_BINARY_DIR}/assets.cpp)
