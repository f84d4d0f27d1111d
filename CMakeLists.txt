cmake_minimum_required(VERSION 3.22)
project(rowsort VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Sort the rows of a table by named, typed keys")

option(ROWSORT_TESTS "Build the tests" OFF)
option(ROWSORT_PYTHON "Build the Python package, importable from python/ in the build folder" OFF)
option(ROWSORT_WERROR "Treat warnings as errors" OFF)
set(ROWSORT_STATIC_DIR "" CACHE PATH "What scripts/static-libraries built, to link the command with")
set(ROWSORT_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# What is installed still finds libraries that lie outside the system's folders, such as conda's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${ROWSORT_WERROR}>:-Werror>)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-subobject-linkage)  # GCC takes an included .cc file for a header
endif()
if(ROWSORT_SANITIZE)
  add_compile_definitions(ROWSORT_SANITIZE)
  add_compile_options(-fsanitize=${ROWSORT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ROWSORT_SANITIZE})
endif()

# With relative paths, ccache serves every checkout from the same entries: pip makes a new one.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/StaticLibraries.cmake)
add_subdirectory(src)

# pip needs only the command and the module.
if(NOT SKBUILD)
  include(cmake/Library.cmake)
endif()
if(NOT SKBUILD AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Deb.cmake)
endif()

if(ROWSORT_PYTHON)
  add_subdirectory(python)
endif()

if(ROWSORT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
