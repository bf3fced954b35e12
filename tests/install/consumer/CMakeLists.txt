cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)
set(CMAKE_C_STANDARD 99)
add_compile_definitions(OWN_STANDARD=199901L)

find_package(ica 1.0 REQUIRED)
add_executable(shared main.c)
target_link_libraries(shared PRIVATE ica::ica)

find_package(ica 1.0 REQUIRED COMPONENTS static)
add_executable(static main.c)
target_link_libraries(static PRIVATE ica::ica_static)
