# lockstep_embed(target namespace FILE...) compiles the files into the target, so that the program
# runs from any folder. It defines std::string_view namespace::embeddedFile(std::string_view name).
function(lockstep_embed target namespace)
  set(cases "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(SIZE ${path} size)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND cases "  if (name == \"${name}\") return {\"${escaped}\", ${size}};\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <stdexcept>
#include <string>
#include <string_view>
namespace @namespace@ {
std::string_view embeddedFile(std::string_view name) {
@cases@  throw std::logic_error("no file was embedded as " + std::string(name));
}
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
