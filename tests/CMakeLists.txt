find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# One test program for each layer, from the folder of its name.
foreach(layer base io values format keys detect sort pipeline table gnu api)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cc)
  if(NOT sources)
    continue()
  endif()
  add_executable(${layer}_test ${sources})
  target_include_directories(${layer}_test PRIVATE .)
  target_link_libraries(${layer}_test PRIVATE rowsort_${layer} GTest::gmock_main rapidcheck)
  target_compile_options(${layer}_test PRIVATE -O0)  # their time is in the layers
  add_test(NAME ${layer} COMMAND ${layer}_test)
  set_tests_properties(${layer} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
set_tests_properties(api PROPERTIES COST 1)  # the longest starts first

add_executable(rowsort_spilling support/always_spill.cc)
target_link_libraries(rowsort_spilling PRIVATE rowsort_command)
set_target_properties(rowsort_spilling PROPERTIES
  OUTPUT_NAME rowsort RUNTIME_OUTPUT_DIRECTORY spilling)

add_executable(rowsort_serial_parts ../bench/serial_parts.cc)
target_link_libraries(rowsort_serial_parts PRIVATE rowsort_command)
set_target_properties(rowsort_serial_parts PROPERTIES
  ROWSORT_STATIC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/src)

# With Clang and -DROWSORT_SANITIZE=address,undefined,fuzzer-no-link.
if(ROWSORT_SANITIZE MATCHES fuzzer)
  foreach(name cells detection expression inputs key_grammar logs scanner sorting)
    add_executable(fuzz_${name} fuzz/${name}.cc)
    target_include_directories(fuzz_${name} PRIVATE .)
    target_link_libraries(fuzz_${name} PRIVATE rowsort_api)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
