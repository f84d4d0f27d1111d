// Tables in memory, for rowsort._frames.
#include <nanobind/ndarray.h>

#include <utility>

#include "api/request.h"
#include "arrow/argsort.h"
#include "bindings.h"
#include "gil.h"

namespace rowsort::python {
namespace {

using arrow::Column;

template <class Struct>
Struct& in_capsule(nb::handle capsule, const char* name) {
  void* const pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return *static_cast<Struct*>(pointer);
}

nb::list list_columns(std::vector<Column> columns) {
  nb::list list;
  for (Column& column : columns) list.append(nb::cast(std::move(column)));
  return list;
}

// Reading it may run a query.
nb::list read_stream(nb::handle capsule, bool splits_structs) {
  auto& stream = in_capsule<arrow::ArrowArrayStream>(capsule, "arrow_array_stream");
  const Options options{.cancelled = interrupt_check()};
  Monitor monitor(options);
  std::vector<Column> columns;
  {
    const ReleasedGil no_gil;
    columns = arrow::import_stream(stream, splits_structs, monitor);
  }
  return list_columns(std::move(columns));
}

nb::list read_array(nb::handle schema, nb::handle array, bool splits_structs) {
  return list_columns(arrow::import_array(in_capsule<arrow::ArrowSchema>(schema, "arrow_schema"),
                                          in_capsule<arrow::ArrowArray>(array, "arrow_array"),
                                          splits_structs));
}

// None unless each value is a str or None.
nb::object text_column(nb::handle values) {
  std::vector<Bytes> buffers(3);
  Bytes& offsets = buffers[1];
  Bytes& text = buffers[2];
  const auto add_offset = [&] {
    store<std::uint64_t>(offsets.room(8), text.size());
    offsets.end_at(offsets.end() + 8);
  };
  text.reserve(0);
  add_offset();
  for (const nb::handle value : values) {
    if (!value.is_none()) {
      if (!nb::isinstance<nb::str>(value)) return nb::none();
      Py_ssize_t size = 0;
      if (const char* utf8 = PyUnicode_AsUTF8AndSize(value.ptr(), &size)) {
        text.append({utf8, static_cast<std::size_t>(size)});
      } else {
        PyErr_Clear();  // it has surrogates, as a file's name may
        text.append(to_bytes(value));
      }
    }
    add_offset();
  }
  const std::uint64_t rows = offsets.size() / 8 - 1;
  return nb::cast(arrow::make_column("U", rows, std::move(buffers)));
}

Column number_column(nb::handle format, std::uint64_t rows, const nb::bytes& validity,
                     const nb::bytes& data) {
  std::vector<Bytes> buffers(2);
  buffers[0].append({validity.c_str(), validity.size()});
  buffers[1].append({data.c_str(), data.size()});
  return arrow::make_column(to_bytes(format), rows, std::move(buffers));
}

Column as_ordered(Column column, nb::handle key_type) {
  column.type.is_ordered = column.type.index_width != 0;
  column.type.ordered_as = to_bytes(key_type);
  return column;
}

using RowNumbers = nb::ndarray<arrow::RowNumber, nb::ndim<1>, nb::c_contig>;

// Returns how much of `order` it filled, and the warnings.
nb::tuple argsort_frame(nb::handle name, const nb::list& columns, nb::handle column_at,
                        const RowNumbers& order, const nb::dict& keywords) {
  const Options options = to_options(keywords);
  const pipeline::Request request = api::make_request(options);
  arrow::Frame frame{to_bytes(name), {}, order.size(), [&](std::size_t position) {
                       return nb::cast<Column>(call_python(column_at, nb::int_(position)));
                     }};
  for (const nb::handle column : columns) frame.columns.push_back(to_bytes(column));
  arrow::FramePlan plan(request, frame);
  Monitor monitor(options);
  arrow::Ordering ordering;
  {
    const ReleasedGil no_gil;
    ordering = arrow::argsort(request, plan, monitor, {order.data(), order.size()});
  }
  nb::list warnings;
  for (const std::string& warning : ordering.warnings) warnings.append(to_str(warning));
  return nb::make_tuple(ordering.rows, warnings);
}

}  // namespace

void bind_frames(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_prop_ro("name", [](const Column& column) { return to_str(column.name); })
      .def_prop_ro("rows", &Column::rows)
      .def("is_all_null", &Column::is_all_null)
      .def("ordered", as_ordered);
  module.def("read_stream", read_stream);
  module.def("read_array", read_array);
  module.def("text_column", text_column);
  module.def("number_column", number_column);
  module.def("dictionary_column", arrow::make_dictionary);
  module.def("argsort", argsort_frame);
}

}  // namespace rowsort::python
