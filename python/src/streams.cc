// Streams of record batches, for rowsort._batches, and the calls on Parquet, for rowsort._parquet.
#include <memory>
#include <utility>

#include "api/request.h"
#include "arrow/stream_sort.h"
#include "base/fail.h"
#include "bindings.h"
#include "gil.h"
#include "io/access.h"

namespace rowsort::python {
namespace {

nb::list to_list(const std::vector<std::size_t>& numbers) {
  nb::list list;
  for (const std::size_t number : numbers) list.append(number);
  return list;
}

struct Stream {
  std::unique_ptr<arrow::StreamSort> sort;
  Report report{};  // the latest

  template <Report (arrow::StreamSort::*kWork)()>
  nb::object run() {
    report = without_gil([&] { return (*sort.*kWork)(); });
    return to_python(report);
  }

  void add(nb::handle capsule) const {
    auto& batch = in_capsule<arrow::ArrowArray>(capsule, "arrow_array");
    without_gil([&] { sort->add(batch); });
  }

  void write(nb::handle take) {
    report.rows_written = without_gil([&] {
      return sort->write([&](arrow::ArrowArray& batch) {
        const HeldGil gil;
        call_python(take, nb::int_(reinterpret_cast<std::uintptr_t>(&batch)));
      });
    });
  }

  [[nodiscard]] nb::list stored_keys() const {
    nb::list keys;
    for (const auto& [path, descending, nulls_first] : sort->stored_keys()) {
      keys.append(nb::make_tuple(to_list(path), descending, nulls_first));
    }
    return keys;
  }
};

Stream make_stream(pipeline::Request request, const Options& options, nb::handle schema,
                   arrow::StreamSetup setup) {
  return {std::make_unique<arrow::StreamSort>(
      std::move(request), options, in_capsule<arrow::ArrowSchema>(schema, "arrow_schema"),
      std::move(setup))};
}

Stream open_stream(nb::handle name, nb::handle schema, const nb::dict& keywords, api::Mode mode,
                   bool has_stored_order) {
  const Options options = to_options(keywords);
  if (mode == api::Mode::kCheck) api::refuse_results(options, "--check");
  return make_stream(
      api::make_request(options), options, schema,
      {to_bytes(name), has_stored_order ? arrow::Order::kStored : arrow::Order::kInferred,
       mode == api::Mode::kSort});
}

nb::list names_of(std::span<const Source> sources) {
  nb::list names;
  for (const Source& source : sources) names.append(to_str(io::Access::name(source)));
  return names;
}

// Python may keep it for longer than the call lasts, as in a traceback.
class Call {
 public:
  explicit Call(const api::ParquetCall& call) : call_(&call) {}

  void end() { call_ = nullptr; }
  [[nodiscard]] const api::ParquetCall& get() const {
    if (call_ == nullptr) fail(kUsage, "the sort has ended");
    return *call_;
  }

  [[nodiscard]] const io::Input& input(std::size_t index) const { return *get().inputs.at(index); }

  [[nodiscard]] nb::bytes read(std::size_t index, std::uint64_t offset, std::uint64_t size) const {
    const io::Input& file = input(index);
    size = std::min(size, left_after(file.size(), offset));
    const nb::bytes bytes(static_cast<const char*>(nullptr), size);
    const std::span into(const_cast<char*>(bytes.c_str()), size);
    if (size > 0) without_gil([&] { file.read_at(offset, into); });
    return bytes;
  }

  // With no `batch_rows`, it will not sort.
  [[nodiscard]] Stream open(nb::handle name, nb::handle schema, const nb::list& coded,
                            std::uint64_t rows, std::int64_t batch_rows) const {
    arrow::StreamSetup setup{
        to_bytes(name), arrow::Order::kStored, batch_rows > 0, {}, batch_rows, rows};
    for (const nb::handle column : coded)
      setup.coded_columns.push_back(nb::cast<std::size_t>(column));
    return make_stream(get().request, get().options, schema, std::move(setup));
  }

  // Whether a table that is in order can be left as it is.
  [[nodiscard]] bool is_in_place() const {
    const ops::Selection& selection = get().request.selection;
    return get().is_in_place && !selection.limit && !selection.shuffle_seed &&
           selection.numbers_per_row() == 0;
  }

  void open_file() {
    output_ = &without_gil([&] { return std::ref(get().open_file()); }).get();
  }

  void write(const nb::bytes& bytes) const {
    const std::string_view view(bytes.c_str(), bytes.size());
    if (call_ != nullptr) without_gil([&] { output_->write(view); });
  }

  void warn(nb::handle message) {
    warned_.warnings.push_back(to_bytes(message));
    pipeline::enforce_strict(get().request, warned_);
  }

  [[nodiscard]] Report finish(Report report) const {
    report.format = "parquet";
    report.warnings.insert(report.warnings.end(), warned_.warnings.begin(), warned_.warnings.end());
    return report;
  }

 private:
  const api::ParquetCall* call_;
  io::Output* output_ = nullptr;
  Report warned_;
};

}  // namespace

nb::list added_names(const ops::Selection& selection) {
  nb::list names;
  for (const auto& added : selection.added_columns()) names.append(to_str(added.name));
  return names;
}

api::RunParquet to_run_parquet(nb::handle run) {
  return [run](const api::ParquetCall& given) {
    const HeldGil gil;
    const nb::object held = nb::cast(Call(given));
    const std::unique_ptr<Call, void (*)(Call*)> call(&nb::cast<Call&>(held),
                                                      [](Call* ended) { ended->end(); });
    try {
      const nb::object stream = call_python(run, held);
      return call->finish(nb::cast<Stream&>(stream).report);
    } catch (const nb::python_error& raised) {
      throw_if_own(raised);
      throw;
    }
  };
}

void bind_streams(nb::module_& module) {
  using arrow::StreamSort;
  nb::enum_<api::Mode>(module, "Mode")
      .value("SORT", api::Mode::kSort)
      .value("CHECK", api::Mode::kCheck)
      .value("EXPLAIN", api::Mode::kExplain);
  nb::class_<Stream>(module, "Stream")
      .def_prop_ro("read_columns",
                   [](const Stream& self) { return to_list(self.sort->read_columns()); })
      .def_prop_ro("key_columns",
                   [](const Stream& self) { return to_list(self.sort->key_columns()); })
      .def_prop_ro("added_columns",
                   [](const Stream& self) { return added_names(self.sort->request().selection); })
      .def_prop_ro("stored_keys", &Stream::stored_keys)
      .def_prop_ro("batch_bytes", [](const Stream& self) { return self.sort->batch_bytes(); })
      .def("start_input",
           [](Stream& self, nb::handle name) { self.sort->start_input(to_bytes(name)); })
      .def("add", &Stream::add)
      .def("check", &Stream::run<&StreamSort::check>)
      .def("explain", &Stream::run<&StreamSort::explain>)
      .def("sort", &Stream::run<&StreamSort::sort>)
      .def("keep_all", [](Stream& self) { self.report.rows_written = self.report.rows; })
      .def("write", &Stream::write)
      .def("cancel", [](Stream& self) { self.sort->cancel(); });
  module.def("open_stream", open_stream);

  nb::class_<Call>(module, "ParquetCall")
      .def_prop_ro("mode", [](const Call& self) { return self.get().mode; })
      .def_prop_ro("given", [](const Call& self) { return names_of(self.get().given); })
      .def_prop_ro("paths", [](const Call& self) { return names_of(self.get().sources); })
      .def_prop_ro("has_keys", [](const Call& self) { return !self.get().request.keys.empty(); })
      .def_prop_ro("threads", [](const Call& self) { return self.get().request.budget.threads; })
      .def_prop_ro("split_rows",
                   [](const Call& self) { return self.get().request.selection.split_rows; })
      .def_prop_ro("is_replacing",
                   [](const Call& self) { return self.get().request.hints.is_overwritten; })
      .def_prop_ro("is_in_place", &Call::is_in_place)
      .def("size", [](const Call& self, std::size_t index) { return self.input(index).size(); })
      .def("read", &Call::read)
      .def("open_stream", &Call::open)
      .def("open_file", &Call::open_file)
      .def("write", &Call::write)
      .def("warn", &Call::warn)
      .def("begin_reading",
           [](const Call& self, std::uint64_t total) {
             self.get().monitor.begin("decoding", total);
           })
      .def("begin_writing", [](const Call& self,
                               std::uint64_t total) { self.get().monitor.begin("writing", total); })
      .def("advance",
           [](const Call& self, std::uint64_t bytes) { self.get().monitor.advance(bytes); });
}

}  // namespace rowsort::python
