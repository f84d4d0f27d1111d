# Each folder is a layer, and uses only the layers that it names here.
function(rowsort_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  foreach(source IN LISTS sources)
    # Highway compiles a kernel once for each target, by making its file include itself.
    file(STRINGS ${source} is_kernel REGEX "^#define HWY_TARGET_INCLUDE")
    if(is_kernel)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      # Packing neighbouring scalar stores into a vector costs more than it saves there.
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
    endif()
  endforeach()
  add_library(rowsort_${name} STATIC ${sources})
  target_link_libraries(rowsort_${name} PUBLIC ${ARGN})
endfunction()

rowsort_layer(base rowsort_libraries)
target_include_directories(rowsort_base PUBLIC . ${PROJECT_SOURCE_DIR}/include)
rowsort_layer(io rowsort_base)
rowsort_layer(values rowsort_base)
rowsort_layer(format rowsort_io rowsort_values)
rowsort_layer(keys rowsort_io rowsort_values ${ROWSORT_DECIMAL_LIBRARY})
# That library's macros must not reach the rest of the layer.
set_source_files_properties(keys/let/amount.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
rowsort_layer(sort rowsort_io)
rowsort_layer(detect rowsort_format rowsort_keys)
rowsort_layer(ops rowsort_sort)
rowsort_layer(pipeline rowsort_format rowsort_keys rowsort_ops)
rowsort_layer(table rowsort_detect rowsort_pipeline)
rowsort_layer(gnu rowsort_pipeline)
set_target_properties(rowsort_gnu PROPERTIES EXCLUDE_FROM_ALL ON)  # only the command needs it
rowsort_layer(jobs rowsort_pipeline)
rowsort_layer(api rowsort_table rowsort_jobs)
target_compile_definitions(rowsort_api PRIVATE ROWSORT_VERSION="${PROJECT_VERSION}")
rowsort_layer(cluster rowsort_api cereal::cereal)
rowsort_layer(arrow rowsort_pipeline)
# Only Python needs these.
set_target_properties(rowsort_cluster rowsort_arrow PROPERTIES EXCLUDE_FROM_ALL ON)

add_subdirectory(cli)

# GCC 12 sees impossible overlaps in std::string when it optimizes.
if(TARGET rowsort_generate AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(rowsort_generate PRIVATE -Wno-restrict)
endif()
