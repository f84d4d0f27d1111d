# Fills a wheel from the finished build in ROWSORT_BUILD, and compiles nothing. See scripts/package.
cmake_minimum_required(VERSION 3.22)
project(rowsort_wheel NONE)

install(PROGRAMS ${ROWSORT_BUILD}/python/rowsort/_native.abi3.so DESTINATION rowsort
  COMPONENT wheel)
install(PROGRAMS ${ROWSORT_COMMAND} DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)

load_cache(${ROWSORT_BUILD} READ_WITH_PREFIX "" ROWSORT_STATIC_DIR)
include(../../cmake/Notices.cmake)
rowsort_install_notices(rowsort/notices wheel)
