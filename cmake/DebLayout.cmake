# Run by CPack on the staged files, to put them where Debian looks for them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
if(EXISTS ${share})
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/rowsort.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
