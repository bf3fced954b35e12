if(CMAKE_CROSSCOMPILING OR NOT ICA_INSTALL OR NOT PKG_CONFIG_FOUND)
  return()
endif()

add_test(NAME install.moved COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/moved.sh
  ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} ${PROJECT_VERSION})
add_test(NAME install.bare COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/bare.sh
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
foreach(name subproject refused)
  add_test(NAME install.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
    ${PROJECT_SOURCE_DIR})
endforeach()
set_tests_properties(install.moved install.bare install.subproject install.refused PROPERTIES
  LABELS unsanitized
  ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
