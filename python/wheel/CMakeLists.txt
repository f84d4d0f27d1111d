# Fills a wheel from the finished build in ROWSORT_BUILD, and compiles nothing. See scripts/package.
cmake_minimum_required(VERSION 3.22)
project(rowsort_wheel NONE)

# The module's name holds its Python's ABI, so a build for another Python is not found.
install(PROGRAMS ${ROWSORT_BUILD}/python/rowsort/_native.${SKBUILD_SOABI}.so DESTINATION rowsort
  COMPONENT wheel)

# The command finds the wheel's libraries by a relative path, which only holds inside the package.
install(PROGRAMS ${ROWSORT_BUILD}/src/rowsort DESTINATION rowsort/bin COMPONENT wheel)
install(PROGRAMS launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME rowsort COMPONENT wheel)

# The wheel carries other people's libraries, so it carries their notices too.
file(STRINGS ../../scripts/packages.txt lines REGEX "^build ")
string(REGEX MATCHALL "lib[^ ;]+-dev" libraries "${lines}")
foreach(library IN LISTS libraries)
  file(REAL_PATH /usr/share/doc/${library}/copyright notice)
  install(FILES ${notice} DESTINATION rowsort/notices RENAME ${library} COMPONENT wheel)
endforeach()
