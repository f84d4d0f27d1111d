# Defines rowsort_libraries: every library that the layers use. A program with the property
# ROWSORT_STATIC gets their static forms, and so needs only the C library. It starts much sooner.
set(shared_libraries fmt::fmt ICU::i18n ICU::uc simdjson::simdjson PkgConfig::re2 PkgConfig::zstd
  PkgConfig::isal PkgConfig::cmark-gfm LibLZMA::LibLZMA BZip2::BZip2)
set(static_libraries ${shared_libraries})

if(ROWSORT_STATIC_DIR)
  pkg_check_modules(all QUIET REQUIRED icu-i18n libcmark-gfm re2 libzstd liblzma)
  list(REMOVE_DUPLICATES all_STATIC_LIBRARIES)
  list(REMOVE_ITEM all_STATIC_LIBRARIES atomic dl m pthread rt)
  set(static_libraries -Wl,--start-group)
  foreach(name IN LISTS all_STATIC_LIBRARIES ITEMS bz2 fmt isal simdjson)
    find_library(static_${name} lib${name}.a HINTS ${ROWSORT_STATIC_DIR} REQUIRED)
    list(APPEND static_libraries ${static_${name}})
  endforeach()
  list(APPEND static_libraries -Wl,--end-group -static-libstdc++ -static-libgcc
    -Wl,--gc-sections,-z,noexecstack)
  include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)
  rowsort_install_notices(${CMAKE_INSTALL_DOCDIR}/notices command)
endif()

add_library(rowsort_libraries INTERFACE)
set(is_static $<BOOL:$<TARGET_PROPERTY:ROWSORT_STATIC>>)
target_link_libraries(rowsort_libraries INTERFACE
  "$<${is_static}:${static_libraries}>" "$<$<NOT:${is_static}>:${shared_libraries}>"
  rowsort_highway Threads::Threads)
