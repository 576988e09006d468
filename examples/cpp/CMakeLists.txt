cmake_minimum_required(VERSION 3.22)
project(flyby LANGUAGES CXX)

find_package(Lockstep 0.1 REQUIRED)
add_executable(flyby flyby.cpp)
target_link_libraries(flyby PRIVATE lockstep::lockstep)
