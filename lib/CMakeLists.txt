# The library, shared and static, from one set of position-independent objects.

include(blas.cmake)

# Unoptimised kernels take over ten times as long, and a host project often has no build type. This
# flag comes first, so any level that the host does name wins.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(NOT CMAKE_CONFIGURATION_TYPES AND NOT build_type STREQUAL "DEBUG")
  string(PREPEND CMAKE_C_FLAGS "-O3 ")
endif()

# A host's -ffast-math would compile away the checks for NaN.
add_compile_options(-fno-fast-math)

add_library(ica_internal INTERFACE)
target_include_directories(ica_internal INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(ica_internal INTERFACE _GNU_SOURCE)
target_compile_options(ica_internal INTERFACE -fno-math-errno)

function(ica_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE ica_internal ica_warnings)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  set(ica_objects ${ica_objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS core/*.c linalg/*.c pass/*.c model/*.c stages/*.c stages/*/*.c)
ica_add_objects(ica_portable ${sources} kernels/dispatch.c)
target_include_directories(ica_portable SYSTEM PRIVATE ${ICA_CBLAS_INCLUDE_DIR})

# One kernel source, compiled for each instruction set and precision.
set(instruction_sets baseline)
set(baseline_flags "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(APPEND instruction_sets avx2 avx512)
  set(avx2_flags -mavx2 -mfma)
  set(avx512_flags -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma)
endif()
foreach(set IN LISTS instruction_sets)
  foreach(bits 32 64)
    ica_add_objects(ica_${set}_${bits} kernels/table.c)
    target_compile_options(ica_${set}_${bits} PRIVATE -ffp-contract=fast ${${set}_flags})
    # GCC would leave a lone chain of multiply-adds unfused, so one row would round unlike many.
    target_compile_options(ica_${set}_${bits} PRIVATE
      $<$<C_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)
    # At ./run sanitize's -O1 the accumulators stay in memory, and its tests take twice as long.
    target_compile_options(ica_${set}_${bits} PRIVATE $<$<CONFIG:Instrumented>:-O2>)
    target_compile_definitions(ica_${set}_${bits} PRIVATE
      ICAI_BITS=${bits} ICAI_KERNEL_TABLE=icai_kernels_${set}_${bits})
  endforeach()
endforeach()

add_library(ica SHARED ${ica_objects})
add_library(ica_static STATIC ${ica_objects})
add_library(ica::ica ALIAS ica)
add_library(ica::ica_static ALIAS ica_static)
set_target_properties(ica PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(ica_static PROPERTIES OUTPUT_NAME ica)
foreach(target ica ica_static)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE LAPACK::LAPACK Threads::Threads m)
endforeach()

include(CheckLinkerFlag)
set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/ica.map)
check_linker_flag(C "LINKER:--version-script=${version_script},--undefined-version"
  ICA_LINKER_HAS_VERSION_SCRIPTS)
if(ICA_LINKER_HAS_VERSION_SCRIPTS)
  target_link_options(ica PRIVATE "LINKER:--version-script=${version_script}")
  set_target_properties(ica PROPERTIES LINK_DEPENDS ${version_script})
endif()

if(NOT ICA_INSTALL)
  return()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ica)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ica TYPE INCLUDE)
foreach(target ica ica_static)
  install(TARGETS ${target} EXPORT ${target}-targets)
  install(EXPORT ${target}-targets NAMESPACE ica:: DESTINATION ${package_dir})
endforeach()

include(CMakePackageConfigHelpers)
configure_file(${PROJECT_SOURCE_DIR}/ica-config.cmake.in ica-config.cmake @ONLY)
write_basic_package_version_file(ica-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ica-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/ica-config-version.cmake DESTINATION ${package_dir})

# ica.pc gives every path from its own folder, so the install can move.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${PROJECT_SOURCE_DIR}/ica.pc.in ica.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ica.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
