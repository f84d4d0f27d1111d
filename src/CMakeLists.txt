# Each folder is a layer, and uses only the layers that it names here.
function(rowsort_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  if(NOT sources)
    return()
  endif()
  add_library(rowsort_${name} STATIC ${sources})
  target_link_libraries(rowsort_${name} PUBLIC ${ARGN})
endfunction()

# Highway compiles these once for each target, by making each include itself.
set_source_files_properties(table/scanner.cc engine/classifier.cc engine/integer_sort.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

rowsort_layer(base rowsort_highway fmt::fmt ICU::uc Threads::Threads)
target_include_directories(rowsort_base PUBLIC . ${PROJECT_SOURCE_DIR}/include)
rowsort_layer(io rowsort_base PkgConfig::zstd PkgConfig::isal LibLZMA::LibLZMA BZip2::BZip2)
rowsort_layer(table rowsort_io simdjson::simdjson)
rowsort_layer(keys rowsort_io ICU::i18n)
rowsort_layer(engine rowsort_table rowsort_keys)
rowsort_layer(jobs rowsort_engine)
rowsort_layer(api rowsort_jobs)
target_compile_definitions(rowsort_api PRIVATE ROWSORT_VERSION="${PROJECT_VERSION}")
rowsort_layer(cluster rowsort_api cereal::cereal)
if(TARGET rowsort_cluster)
  set_target_properties(rowsort_cluster PROPERTIES EXCLUDE_FROM_ALL ON)  # only Python needs it
endif()

add_subdirectory(cli)

# GCC 12 sees impossible overlaps in std::string when it optimizes.
if(TARGET rowsort_generate AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(rowsort_generate PRIVATE -Wno-restrict)
endif()
