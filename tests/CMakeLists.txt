find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

lockstep_folder(tests/support USES app_session engine_library GTest::gtest GTest::gmock ZLIB::ZLIB)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
if(LOCKSTEP_WINDOW)
  list(FILTER test_sources EXCLUDE REGEX "/without_window/[^/]*$")
else()
  # A test of a folder that is not built is known by what it includes.
  foreach(source IN LISTS test_sources)
    file(STRINGS ${source} draws REGEX "^#include \"(app/gui/|app/view/|render/|tests/support/picture)")
    if(draws)
      list(REMOVE_ITEM test_sources ${source})
    endif()
  endforeach()
endif()
add_executable(lockstep-tests ${test_sources})
target_link_libraries(lockstep-tests PRIVATE app_bench app_recordings app_workbench tests_support nlohmann_json::nlohmann_json GTest::gtest_main)
target_link_libraries(lockstep-tests PRIVATE Eigen3::Eigen PkgConfig::hdf5 fclib rapidcheck)
target_compile_definitions(tests_support PRIVATE LOCKSTEP_STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_compile_options(lockstep-tests PRIVATE $<$<CONFIG:Release>:-O0>)
set(tests_in_a_unit 6)
if(whole_folders)
  list(LENGTH test_sources test_count)
  # In two halves, so that a second core has work.
  math(EXPR tests_in_a_unit "(${test_count} + 1) / 2")
endif()
set_target_properties(lockstep-tests PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY}
  UNITY_BUILD_BATCH_SIZE ${tests_in_a_unit})
add_library(old-driver MODULE gpu/old_driver/libcuda.cpp)
set_target_properties(old-driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY old-driver
  CXX_VISIBILITY_PRESET default)
add_dependencies(lockstep-tests lockstep old-driver)
add_subdirectory(fuzz)

# A suite's name gives its label: Cuda... needs a GPU, and Gl... needs OpenGL.
function(discover label filter)
  gtest_discover_tests(lockstep-tests TEST_FILTER "${filter}" TEST_LIST ${label}_tests NO_PRETTY_VALUES
    DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label} TIMEOUT 300 ENVIRONMENT "LOCKSTEP_PROGRAM=$<TARGET_FILE:lockstep>")
endfunction()
discover(cpu "-Cuda*:Gl*")
discover(cuda "Cuda*")
add_test(NAME Build.choices COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_test.sh ${CMAKE_COMMAND})
set_tests_properties(Build.choices PROPERTIES LABELS cpu)

function(add_python_tests label marks)
  if(LOCKSTEP_PYTHON)
    add_test(NAME Python.${label}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run.sh ${Python_EXECUTABLE} ${PROJECT_BINARY_DIR} -m ${marks})
    # A summary with no test that passed or failed.
    set_tests_properties(Python.${label} PROPERTIES LABELS ${label} TIMEOUT 600
      SKIP_REGULAR_EXPRESSION "= [0-9]+ skipped, [0-9]+ deselected in")
  endif()
endfunction()
add_python_tests(cpu "not cuda and not gl")
add_python_tests(cuda "cuda")
if(NOT LOCKSTEP_WINDOW)
  return()
endif()

target_link_libraries(lockstep-tests PRIVATE app_gui)
discover(gl "Gl*")
add_python_tests(gl "gl and not cuda")
add_test(NAME Manual.commands
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual/run_commands.sh $<TARGET_FILE:lockstep> ${PROJECT_SOURCE_DIR})
set_tests_properties(Manual.commands PROPERTIES LABELS gl TIMEOUT 300)

add_library(glfw-spy MODULE app/gui/window/glfw_spy.cpp)
set_target_properties(glfw-spy PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(glfw-spy PRIVATE ${CMAKE_DL_LIBS})
file(GLOB window_cases CONFIGURE_DEPENDS app/gui/window/*.sh)
list(FILTER window_cases EXCLUDE REGEX "/driver\\.sh$")
foreach(script IN LISTS window_cases)
  cmake_path(GET script STEM case)
  add_test(NAME Window.${case}
    COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 2000x1280x24 -noreset"
            ${CMAKE_CURRENT_SOURCE_DIR}/app/gui/window_test.sh $<TARGET_FILE:lockstep> ${case})
  set_tests_properties(Window.${case} PROPERTIES LABELS gl TIMEOUT 300 RESOURCE_LOCK xvfb
    ENVIRONMENT "LOCKSTEP_GLFW_SPY=$<TARGET_FILE:glfw-spy>")
endforeach()
