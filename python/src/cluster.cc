// The stages of src/cluster, for rowsort.spark. rowsort/spark/_stages.pyi describes them. Values
// that Spark ships cross as bytes.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "cluster/coordinator.h"
#include "cluster/partition_sorter.h"
#include "cluster/routes.h"
#include "cluster/shared_input.h"
#include "cluster/split_reader.h"
#include "gil.h"

namespace rowsort::python {
namespace {

using cluster::Coordinator;
using cluster::PartitionSorter;
using cluster::SplitReader;

// A blob crosses the shuffle behind its rank.
constexpr std::size_t kRankBytes = sizeof(std::uint64_t);

struct Misread : std::exception {};

template <class Work>
auto run_stage(const Work& work) {
  const ReleasedGil no_gil;
  try {
    return work();
  } catch (const format::Misread&) {
    throw Misread();
  }
}

std::string_view bytes_view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes python_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

cluster::DistributedPlan to_plan(const nb::bytes& packed) {
  return cluster::unpack<cluster::DistributedPlan>(bytes_view(packed));
}

// A rowsort._urls.RemoteFile. Once made, it takes the GIL for itself, on any thread.
class RemoteInput final : public io::Input {
 public:
  explicit RemoteInput(nb::handle file)
      : Input("", nb::cast<std::uint64_t>(file.attr("size")), {}),
        read_(file.attr("reader")().attr("read_range")) {}
  ~RemoteInput() override {
    const HeldGil gil;
    read_.reset();
  }

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    const HeldGil gil;
    const nb::bytes read(call_python(read_, nb::make_tuple(offset, into.size())));
    bytes_view(read).copy(into.data(), into.size());
  }

 private:
  nb::object read_;
};

cluster::SharedFile to_shared_file(nb::handle file) {
  const nb::object remote = file.attr("remote");
  return {to_bytes(file.attr("path")), to_bytes(file.attr("name")),
          nb::cast<std::uint32_t>(file.attr("number")),
          remote.is_none() ? nullptr : std::make_shared<RemoteInput>(remote)};
}

std::vector<pipeline::ScanStats> to_stats(const nb::list& packed) {
  std::vector<pipeline::ScanStats> stats;
  for (const nb::handle bytes : packed) {
    stats.push_back(cluster::unpack<pipeline::ScanStats>(bytes_view(nb::bytes(bytes))));
  }
  return stats;
}

template <class Read>
nb::tuple run_split(const Read& read) {
  const pipeline::ScanResult result = run_stage(read);
  if (result.ending == pipeline::Ending::kMisread) throw Misread();
  return nb::make_tuple(result.end, python_bytes(cluster::pack(result.stats)), result.stats.rows);
}

void bind_file_functions(nb::module_& module) {
  module.def("find_storage", [](const nb::dict& options, nb::handle file) {
    const cluster::Storage storage = find_storage(to_shared_file(file), to_options(options));
    return nb::make_tuple(storage.size, storage.is_packed);
  });
  module.def("inspect",
             [](const nb::dict& options, const nb::bytes& shipped, nb::handle file, double rate) {
               cluster::Task task(to_options(options), to_plan(shipped));
               const cluster::SharedFile shared = to_shared_file(file);
               return python_bytes(run_stage([&] { return pack(inspect(task, shared, rate)); }));
             });
  module.def("count_lines", [](const nb::dict& options, const nb::bytes& shipped, nb::handle file,
                               std::uint64_t begin, std::uint64_t end) {
    cluster::Task task(to_options(options), to_plan(shipped));
    const cluster::SharedFile shared = to_shared_file(file);
    return run_stage([&] {
      return cluster::count_lines(*cluster::SharedInput(shared, task), begin, end,
                                  task.shipped.format->head().dialect.row_ends);
    });
  });
}

void make_coordinator(Coordinator* self, const nb::dict& keywords, const nb::list& given,
                      bool is_retry) {
  const Options options = to_options(keywords);
  std::vector<cluster::SharedFile> files;
  for (const nb::handle file : given) files.push_back(to_shared_file(file));
  run_stage([&] { new (self) Coordinator(options, files, is_retry); });
}

nb::tuple add_inspection(Coordinator& self, const nb::bytes& packed) {
  const auto found = cluster::unpack<cluster::Inspection>(bytes_view(packed));
  self.add(found);
  return nb::make_tuple(found.size, found.data_begin, found.data_end);
}

nb::tuple part_tops(const Coordinator& self) {
  const cluster::PartTops tops = self.divide_top();
  return nb::make_tuple(python_bytes(tops.title), python_bytes(tops.first),
                        python_bytes(tops.later));
}

void bind_coordinator(nb::module_& module) {
  nb::class_<Coordinator>(module, "Coordinator")
      .def("__init__", make_coordinator)
      .def("plan", [](Coordinator& self) { return python_bytes(pack(self.shipped())); })
      .def("add", add_inspection)
      .def("margins",
           [](const Coordinator& self) {
             const auto [top, footer] = self.margins();
             return nb::make_tuple(python_bytes(top), python_bytes(footer));
           })
      .def("divide_top", part_tops)
      .def("guess_types", &Coordinator::guess_types)
      .def("numbers_rows", [](Coordinator& self) { return self.shipped().key.numbers_rows(); })
      .def("next_scan", &Coordinator::next_scan)
      .def("choose_routes", &Coordinator::choose_routes)
      .def("take", [](Coordinator& self, const nb::list& packed) { self.take(to_stats(packed)); })
      .def("report", [](const Coordinator& self, const nb::callable& line_at) {
        return to_python(self.report([&](std::size_t input, std::uint64_t offset) {
          return nb::cast<std::uint64_t>(line_at(input, offset));
        }));
      });
}

void make_reader(SplitReader* self, const nb::dict& keywords, const nb::bytes& packed,
                 nb::handle file, std::uint64_t size, std::uint64_t data_end) {
  const Options options = to_options(keywords);
  const cluster::SharedFile shared = to_shared_file(file);
  cluster::DistributedPlan shipped = to_plan(packed);
  run_stage([&] { new (self) SplitReader(options, std::move(shipped), shared, size, data_end); });
}

nb::object next_ranked_blob(SplitReader& self, std::uint64_t rank, std::uint64_t size) {
  const std::optional<cluster::Blob> blob = self.next_blob(size);
  if (!blob) return nb::none();
  // Filled in place, which spares a copy of every row.
  const nb::bytes ranked(nullptr, kRankBytes + blob->bytes.size());
  char* const bytes = const_cast<char*>(ranked.c_str());
  store(bytes, rank);
  blob->bytes.copy(bytes + kRankBytes, blob->bytes.size());
  return nb::make_tuple(blob->partition, ranked);
}

void bind_split_reader(nb::module_& module) {
  nb::class_<SplitReader>(module, "SplitReader")
      .def("__init__", make_reader)
      .def("guess_start", &SplitReader::guess_start)
      .def("possible_starts", &SplitReader::possible_starts)
      .def("profile",
           [](SplitReader& self, std::uint64_t begin, std::uint64_t stop, bool is_guess,
              const std::vector<std::size_t>& keys) {
             return run_split([&] { return self.profile({begin, stop, is_guess}, keys); });
           })
      .def("partition",
           [](SplitReader& self, std::uint64_t begin, std::uint64_t stop, bool is_guess,
              double position, std::uint64_t rows_before) {
             return run_split(
                 [&] { return self.partition({begin, stop, is_guess}, position, rows_before); });
           })
      .def("next_blob", next_ranked_blob);
}

void bind_partition_sorter(nb::module_& module) {
  nb::class_<PartitionSorter>(module, "PartitionSorter")
      .def("__init__",
           [](PartitionSorter* self, const nb::dict& options, const nb::bytes& shipped,
              std::uint32_t partition) {
             new (self) PartitionSorter(to_options(options), to_plan(shipped), partition);
           })
      .def("add",
           [](PartitionSorter& self, const nb::bytes& ranked) {
             self.add(load<std::uint64_t>(ranked.c_str()), bytes_view(ranked).substr(kRankBytes));
           })
      .def("write",
           [](PartitionSorter& self, nb::handle path, const nb::bytes& top, const nb::bytes& end) {
             const std::string file = to_bytes(path);
             const std::string_view before = bytes_view(top);
             const std::string_view after = bytes_view(end);
             return run_stage([&] { return self.write(file, before, after); });
           });
}

}  // namespace

void bind_cluster(nb::module_& module) {
  const nb::exception<Misread> registered(module, "Misread");
  module.attr("MAX_PARTITIONS") = cluster::kMaxPartitions;
  bind_file_functions(module);
  bind_coordinator(module);
  bind_split_reader(module);
  bind_partition_sorter(module);
}

}  // namespace rowsort::python
