# rowsort::rowsort: the layers' objects in one shared library that shows only the public API.
# The command links the layers themselves, and so starts without loading it.
include(CMakePackageConfigHelpers)

add_library(rowsort SHARED)
add_library(rowsort::rowsort ALIAS rowsort)
# These two define the API, and bring in what they need of the others.
target_sources(rowsort PRIVATE $<TARGET_OBJECTS:rowsort_api> $<TARGET_OBJECTS:rowsort_io>)
target_link_libraries(rowsort PRIVATE rowsort_api)
target_compile_features(rowsort INTERFACE cxx_std_20)
target_include_directories(rowsort INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(rowsort PRIVATE LINKER:--version-script=${exports})
# A minor release may add fields to Options and Report, so it keeps the API but not the ABI.
set_target_properties(rowsort PROPERTIES
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rowsort)
set(version_file ${PROJECT_BINARY_DIR}/rowsortConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(TARGETS rowsort EXPORT rowsort LIBRARY COMPONENT library)
install(DIRECTORY include/rowsort TYPE INCLUDE COMPONENT library)
install(EXPORT rowsort NAMESPACE rowsort:: FILE rowsortConfig.cmake DESTINATION ${config_dir}
  COMPONENT library)
install(FILES ${version_file} DESTINATION ${config_dir} COMPONENT library)
