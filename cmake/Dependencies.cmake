# Looks for everything before it gives up, so that one message can name all that is missing.
set(missing_packages "")

# The further arguments are those of find_package().
macro(rowsort_find debian_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

# Defines PkgConfig::NAME for the pkg-config module of libNAME.
macro(rowsort_find_module name module)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages lib${name}-dev)
  endif()
endmacro()

find_package(Threads REQUIRED)
rowsort_find(pkg-config PkgConfig)
rowsort_find(libbz2-dev BZip2)
rowsort_find(libcereal-dev cereal)
rowsort_find(libfmt-dev fmt)
rowsort_find(libhwy-dev hwy 1.0.3)
rowsort_find(libicu-dev ICU COMPONENTS uc i18n)
rowsort_find(liblzma-dev LibLZMA)
rowsort_find(libsimdjson-dev simdjson)
rowsort_find_module(cmark-gfm libcmark-gfm)
find_library(ROWSORT_TABLE_EXTENSION cmark-gfm-extensions)
if(NOT ROWSORT_TABLE_EXTENSION)
  list(APPEND missing_packages libcmark-gfm-extensions-dev)
endif()
rowsort_find_module(isal libisal)
rowsort_find_module(re2 re2)
rowsort_find_module(zstd libzstd)
# Of its variants, the one that passes values and keeps no global rounding mode or flags.
find_library(ROWSORT_DECIMAL_LIBRARY bidgcc000)
if(NOT ROWSORT_DECIMAL_LIBRARY)
  list(APPEND missing_packages libintelrdfpmath-dev)
endif()
if(ROWSORT_PYTHON)
  rowsort_find(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module)
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR
    "rowsort needs packages that are missing or too old. On Debian 12, Ubuntu 24.04 or later:\n"
    "  sudo apt-get install ${missing_packages}\n"
    "Elsewhere, install their equivalents. Then try again.")
endif()

# Only Highway's headers are used; src/base/simd.h says why.
add_library(rowsort_highway INTERFACE)
target_include_directories(rowsort_highway SYSTEM INTERFACE
  $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
