execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "ROWSORT_PYTHON needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)

# Keyword arguments go through the command's option table, and rowsort-parquet is the command.
file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
# With nanobind's runtime in a package of its own, one module serves every Python from 3.10.
nanobind_add_module(rowsort_native BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(rowsort_native PRIVATE rowsort_command rowsort_cluster rowsort_arrow)

# Links to the sources beside the module make the package importable without installing it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/rowsort)
set_target_properties(rowsort_native PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/rowsort rowsort/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rowsort/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

# So that the command sorts Parquet where it is built. A wheel has its own.
configure_file(rowsort-parquet.in ${PROJECT_BINARY_DIR}/src/rowsort-parquet @ONLY)

# For scripts/package.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/interpreter.txt ${Python_EXECUTABLE})

if(SKBUILD)
  install(TARGETS rowsort_native LIBRARY DESTINATION rowsort COMPONENT wheel)
  install(TARGETS rowsort_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
