// What the parts of rowsort._native share. Unless a comment says otherwise, the GIL must be held.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <string>
#include <string_view>

#include "api/parquet.h"
#include "rowsort/rowsort.h"

namespace rowsort::python {

namespace nb = nanobind;

// The stages that rowsort.spark runs. `module` is the private rowsort._native._cluster.
void bind_cluster(nb::module_& module);

// Sorting tables in memory.
void bind_frames(nb::module_& module);

// Sorting streams of record batches, and the Parquet files behind them.
void bind_streams(nb::module_& module);

// Those of the columns that it adds.
nb::list added_names(const ops::Selection& selection);

// `run` takes a ParquetCall, returns its Stream, and must outlive the result, which needs no GIL.
api::RunParquet to_run_parquet(nb::handle run);

template <class Struct>
Struct& in_capsule(nb::handle capsule, const char* name) {
  void* const pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return *static_cast<Struct*>(pointer);
}

// Makes every bound function raise a rowsort::Error as the matching subclass of rowsort.Error.
void translate_errors();

// The reverse: throws a rowsort::Error if Python raised a rowsort.Error.
void throw_if_own(const nb::python_error& raised);

// From keyword arguments as rowsort.check() takes them; None means "not given". `quiet` is accepted
// and left to the caller. The result's `cancelled` is interrupt_check().
Options to_options(const nb::dict& keywords);

// For Options::cancelled, with the GIL released: runs Python's signal handlers now and then, and
// throws what they raise.
std::function<bool()> interrupt_check();

// A rowsort.Report, a rowsort.Outcome, and an instance of a subclass of rowsort.Error.
nb::object to_python(const Report& report);
nb::object to_python(const Outcome& outcome);
nb::object to_python(const Error& error);

// Bytes that are not UTF-8 become lone surrogates, as they do in Python's file names.
nb::str to_str(std::string_view text);

// The reverse of to_str(). Also takes bytes, as they are.
std::string to_bytes(nb::handle text);

}  // namespace rowsort::python
