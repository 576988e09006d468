# lockstep_embed(target namespace FILE...) compiles the files into the target, so that the program
# runs from any folder. It defines std::string_view namespace::embeddedFile(std::string_view name).
# A file is known by its name, or with BY_PATH by its path in the project.
function(lockstep_embed target namespace)
  cmake_parse_arguments(PARSE_ARGV 2 arg "BY_PATH" "" "")
  set(data "")
  set(cases "")
  set(number 0)
  foreach(path IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(GET path FILENAME name)
    if(arg_BY_PATH)
      cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    endif()
    math(EXPR number "${number} + 1")
    set(symbol ${target}_file${number})
    string(APPEND data "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n"
      "${symbol}_end: .byte 0\n.popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND cases "  if (name == \"${name}\") return {${symbol}, ${symbol}_end};\n")
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <stdexcept>
#include <string>
#include <string_view>
@data@namespace @namespace@ {
std::string_view embeddedFile(std::string_view name) {
@cases@  throw std::logic_error("no file was embedded as " + std::string(name));
}
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    OBJECT_DEPENDS "${arg_UNPARSED_ARGUMENTS}")
endfunction()
