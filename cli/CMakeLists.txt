# The ica command. Its dependencies are its own: without them only the library is built.
# A folder includes only those before it: base, data, reading, writing, report, verbs.

include(CheckLanguage)
check_language(CXX)
if(PKG_CONFIG_FOUND)
  # SF_FORMAT_MPEG came in libsndfile 1.1.0.
  pkg_check_modules(ICA_COMMAND QUIET IMPORTED_TARGET GLOBAL glib-2.0>=2.68 sndfile>=1.1.0 zlib)
endif()
find_path(ICA_CSV_INCLUDE_DIR csv.h)
find_library(ICA_CSV_LIBRARY csv)
find_path(ICA_EDF_INCLUDE_DIR edflib.h)
find_library(ICA_EDF_LIBRARY edf)
if(NOT (CMAKE_CXX_COMPILER AND ICA_COMMAND_FOUND AND ICA_CSV_INCLUDE_DIR AND ICA_CSV_LIBRARY
    AND ICA_EDF_INCLUDE_DIR AND ICA_EDF_LIBRARY))
  message(STATUS "Not building the ica command: it needs libcsv, libsndfile 1.1, EDFlib, zlib, "
    "GLib and a C++ compiler")
  return()
endif()
enable_language(CXX)

add_library(ica_command_number OBJECT base/number.cpp)
target_include_directories(ica_command_number PRIVATE .)
target_link_libraries(ica_command_number PRIVATE ica_warnings)

# All but main, so that tests and the fuzzer can link it. They bring their own libica.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(ica_command_parts STATIC ${sources} $<TARGET_OBJECTS:ica_command_number>)
target_include_directories(ica_command_parts
  PUBLIC . ${PROJECT_SOURCE_DIR}/include PRIVATE ${ICA_CSV_INCLUDE_DIR} ${ICA_EDF_INCLUDE_DIR})
target_compile_definitions(ica_command_parts PUBLIC _GNU_SOURCE)
target_link_libraries(ica_command_parts PUBLIC
  PkgConfig::ICA_COMMAND ${ICA_CSV_LIBRARY} ${ICA_EDF_LIBRARY}
  ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES} ${CMAKE_DL_LIBS} Threads::Threads m ica_warnings)

add_executable(ica_command main.c)
target_link_libraries(ica_command PRIVATE ica_command_parts ica)
file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(ica_command PROPERTIES
  OUTPUT_NAME ica LINKER_LANGUAGE C INSTALL_RPATH "$ORIGIN/${library_from_program}")
if(ICA_INSTALL)
  install(TARGETS ica_command)
endif()
