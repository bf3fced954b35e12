ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})

add_executable(write_models write_models.c)
target_link_libraries(write_models PRIVATE helpers_released)
