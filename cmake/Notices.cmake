# A package that carries other people's libraries carries their notices too.
function(rowsort_install_notices destination component)
  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/packages.txt lines REGEX "^build ")
  string(REGEX MATCHALL "lib[^ ;]+-dev" libraries "${lines}")
  # From Debian 13 on, RE2 brings Abseil with it.
  foreach(library IN LISTS libraries ITEMS libabsl-dev)
    set(notice /usr/share/doc/${library}/copyright)
    if(NOT EXISTS ${notice})
      continue()
    endif()
    rowsort_install_notice(${notice} ${library})
    # Debian's notices only point to the common licences, which other systems lack.
    file(READ ${notice} text)
    string(REGEX MATCHALL "common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${text}")
    foreach(licence IN LISTS licences)
      rowsort_install_notice(/usr/share/${licence} ${licence})
    endforeach()
  endforeach()
  # Debian's notice covers ICU's code, but not the dictionaries and time zones in its data.
  file(GLOB icu_notices /usr/share/icu/*/LICENSE ${ROWSORT_STATIC_DIR}/icu-LICENSE)
  foreach(notice IN LISTS icu_notices)
    rowsort_install_notice(${notice} icu-data)
  endforeach()
endfunction()

# For the function above, whose destination and component it takes.
function(rowsort_install_notice file name)
  file(REAL_PATH ${file} file)
  install(FILES ${file} DESTINATION ${destination} RENAME ${name} COMPONENT ${component})
endfunction()
