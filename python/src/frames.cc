// Tables in memory, for rowsort._frames.
#include <nanobind/ndarray.h>

#include <utility>

#include "api/request.h"
#include "arrow/frame_calls.h"
#include "bindings.h"
#include "gil.h"

namespace rowsort::python {
namespace {

using arrow::Column;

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
  return list_columns(
      without_gil([&] { return arrow::import_stream(stream, splits_structs, monitor); }));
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

// Takes a rowsort._frames.Frame. It calls `work` without the GIL.
template <class Work>
nb::object work_on_frame(nb::handle given, const Options& options, Work work) {
  const pipeline::Request request = api::make_request(options);
  const nb::object column_at = given.attr("column");
  arrow::Frame frame{to_bytes(given.attr("name")),
                     {},
                     nb::len(nb::object(given.attr("names"))),
                     nb::cast<std::uint64_t>(given.attr("rows")),
                     [&](std::size_t position) {
                       return nb::cast<Column>(call_python(column_at, nb::int_(position)));
                     }};
  for (const char* names : {"names", "nested"}) {
    for (const nb::handle name : given.attr(names)) frame.names.push_back(to_bytes(name));
  }
  const arrow::FramePlan plan(request, frame);
  Monitor monitor(options);
  return to_python(without_gil([&] { return work(request, plan, monitor); }));
}

nb::object argsort_frame(nb::handle frame, const nb::dict& keywords, const nb::list& results) {
  using RowNumbers = nb::ndarray<arrow::RowNumber, nb::ndim<1>, nb::c_contig>;
  std::vector<RowNumbers> arrays;
  std::vector<std::span<arrow::RowNumber>> columns;
  for (const nb::handle result : results) {
    const RowNumbers& array = arrays.emplace_back(nb::cast<RowNumbers>(result, false));
    columns.emplace_back(array.data(), array.size());
  }
  return work_on_frame(frame, to_options(keywords),
                       [&](const auto& request, const auto& plan, Monitor& monitor) {
                         return arrow::argsort(request, plan, monitor, columns);
                       });
}

nb::object check_frame(nb::handle frame, const nb::dict& keywords) {
  const Options options = to_options(keywords);
  api::refuse_results(options, "--check");
  return work_on_frame(frame, options, arrow::check);
}

nb::object explain_frame(nb::handle frame, const nb::dict& keywords) {
  return work_on_frame(frame, to_options(keywords), arrow::explain);
}

nb::list added_columns(const nb::dict& keywords) {
  return added_names(api::make_request(to_options(keywords)).selection);
}

}  // namespace

void bind_frames(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_prop_ro("name", [](const Column& column) { return to_str(column.name); })
      .def_prop_ro("rows", &Column::rows)
      .def_prop_ro("is_nested", &Column::is_nested)
      .def("is_all_null", &Column::is_all_null)
      .def("ordered", as_ordered);
  module.def("read_stream", read_stream);
  module.def("read_array", read_array);
  module.def("text_column", text_column);
  module.def("number_column", number_column);
  module.def("dictionary_column", arrow::make_dictionary);
  module.def("added_columns", added_columns);
  module.def("argsort", argsort_frame);
  module.def("check_frame", check_frame);
  module.def("explain_frame", explain_frame);
}

}  // namespace rowsort::python
