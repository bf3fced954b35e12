# The library, shared and static, from one set of position-independent objects.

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

file(GLOB sources CONFIGURE_DEPENDS core/*.c linalg/*.c pass/*.c model/*.c stages/*.c)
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
    ica_add_objects(ica_${set}_${bits} kernels/kernels.c)
    target_compile_options(ica_${set}_${bits} PRIVATE -ffp-contract=fast ${${set}_flags})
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
