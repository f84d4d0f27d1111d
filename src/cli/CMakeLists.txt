include(GNUInstallDirs)

# The option table serves the command, Python, and the tool that writes the man page and completions.
add_library(rowsort_option_table STATIC option_table.cc validate.cc)
target_link_libraries(rowsort_option_table PUBLIC rowsort_format)

# The tests link these into a second command.
add_library(rowsort_command OBJECT
  command.cc completion.cc console.cc explanation.cc failures.cc gnu_command.cc
  hand_over.cc help.cc parse.cc unknown_option.cc)
target_link_libraries(rowsort_command PUBLIC rowsort_option_table rowsort_api rowsort_gnu)

add_executable(rowsort_cli main.cc)
target_link_libraries(rowsort_cli PRIVATE rowsort_command)
cmake_path(GET CMAKE_CURRENT_BINARY_DIR PARENT_PATH output_dir)
set_target_properties(rowsort_cli PROPERTIES
  ROWSORT_STATIC ON OUTPUT_NAME rowsort RUNTIME_OUTPUT_DIRECTORY ${output_dir})
install(TARGETS rowsort_cli RUNTIME COMPONENT command)

# By the name `sort` it is a drop-in for GNU sort, for those who put this folder in their PATH.
set(link_dir ${CMAKE_INSTALL_LIBEXECDIR}/rowsort)
file(RELATIVE_PATH command_from_link
  ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rowsort ${CMAKE_INSTALL_FULL_BINDIR}/rowsort)
file(CREATE_LINK ${command_from_link} ${CMAKE_CURRENT_BINARY_DIR}/sort SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sort DESTINATION ${link_dir} COMPONENT command)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Leaving out the man page and completions: their generator cannot run here")
  return()
endif()

add_executable(rowsort_generate generate.cc)
target_link_libraries(rowsort_generate PRIVATE rowsort_option_table)
target_compile_definitions(rowsort_generate PRIVATE ROWSORT_VERSION="${PROJECT_VERSION}")

set(names rowsort.1 rowsort.bash _rowsort rowsort.fish)
set(destinations
  ${CMAKE_INSTALL_MANDIR}/man1/rowsort.1
  ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/rowsort
  ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_rowsort
  ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/rowsort.fish)
foreach(name destination IN ZIP_LISTS names destinations)
  set(template ${CMAKE_CURRENT_SOURCE_DIR}/templates/${name})
  add_custom_command(OUTPUT ${output_dir}/${name}
    COMMAND rowsort_generate ${template} ${output_dir}/${name}
    DEPENDS rowsort_generate ${template} VERBATIM)
  list(APPEND generated ${output_dir}/${name})
  cmake_path(GET destination PARENT_PATH directory)
  cmake_path(GET destination FILENAME installed_name)
  install(FILES ${output_dir}/${name} DESTINATION ${directory} RENAME ${installed_name}
    COMPONENT command)
endforeach()

# They lie beside the binary, and are made whenever it is.
add_custom_target(rowsort_shell_files DEPENDS ${generated})
add_dependencies(rowsort_cli rowsort_shell_files)
