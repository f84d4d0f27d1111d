// The stages of src/cluster, for rowsort.spark. rowsort/spark/_stages.pyi describes them. Values
// that Spark ships cross as bytes.
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "cluster/coordinator.h"
#include "cluster/inspect.h"
#include "cluster/partition_sorter.h"
#include "cluster/routes.h"
#include "cluster/split_reader.h"
#include "gil.h"

namespace rowsort::python {
namespace {

using cluster::Coordinator;
using cluster::PartitionSorter;
using cluster::SplitReader;

// A blob crosses the shuffle behind its rank.
constexpr std::size_t kRankBytes = sizeof(std::uint64_t);

struct TentativeQuoteFailed : std::exception {};

template <class Work>
auto run_stage(const Work& work) {
  const ReleasedGil no_gil;
  try {
    return work();
  } catch (const table::IllFormedQuotes&) {
    throw TentativeQuoteFailed();
  }
}

std::string_view bytes_view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes python_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

cluster::Blueprint to_blueprint(const nb::bytes& packed) {
  return cluster::unpack<cluster::Blueprint>(bytes_view(packed));
}

cluster::SharedFile to_shared_file(nb::handle file) {
  return {to_bytes(file.attr("path")), to_bytes(file.attr("name")),
          nb::cast<std::uint32_t>(file.attr("number"))};
}

std::vector<engine::Findings> to_findings(const nb::list& packed) {
  std::vector<engine::Findings> findings;
  for (const nb::handle bytes : packed) {
    findings.push_back(cluster::unpack<engine::Findings>(bytes_view(nb::bytes(bytes))));
  }
  return findings;
}

template <class Read>
nb::tuple run_split(const Read& read) {
  const engine::PassResult result = run_stage(read);
  return nb::make_tuple(result.end, python_bytes(cluster::pack(result.findings)));
}

void bind_file_functions(nb::module_& module) {
  module.def("find_storage", [](const nb::dict& options, const nb::list& files) {
    const Options checked = to_options(options);
    nb::list found;
    for (const nb::handle file : files) {
      const cluster::Storage storage = cluster::find_storage(to_shared_file(file), checked);
      found.append(nb::make_tuple(storage.size, storage.is_packed));
    }
    return found;
  });
  module.def("inspect",
             [](const nb::dict& options, const nb::bytes& blueprint, nb::handle file, double rate) {
               cluster::Task task(to_options(options), to_blueprint(blueprint));
               const cluster::SharedFile shared = to_shared_file(file);
               return python_bytes(run_stage([&] { return pack(inspect(task, shared, rate)); }));
             });
  module.def("count_lines",
             [](const nb::dict& options, nb::handle file, std::uint64_t begin, std::uint64_t end) {
               cluster::Task task(to_options(options), {});
               const cluster::SharedFile shared = to_shared_file(file);
               return run_stage([&] {
                 return cluster::count_lines(*cluster::SharedInput(shared, task), begin, end);
               });
             });
}

void make_coordinator(Coordinator* self, const nb::dict& keywords, const nb::list& given,
                      bool tabs_are_unquoted) {
  const Options options = to_options(keywords);
  std::vector<cluster::SharedFile> files;
  for (const nb::handle file : given) files.push_back(to_shared_file(file));
  run_stage([&] { new (self) Coordinator(options, files, tabs_are_unquoted); });
}

nb::tuple add_inspection(Coordinator& self, const nb::bytes& packed) {
  const auto found = cluster::unpack<cluster::Inspection>(bytes_view(packed));
  self.add(found);
  return nb::make_tuple(found.size, found.data_begin, found.data_end, python_bytes(found.top),
                        python_bytes(found.footer));
}

void bind_coordinator(nb::module_& module) {
  nb::class_<Coordinator>(module, "Coordinator")
      .def("__init__", make_coordinator)
      .def("blueprint", [](Coordinator& self) { return python_bytes(pack(self.blueprint())); })
      .def("add", add_inspection)
      .def("guess_readings", &Coordinator::guess_readings)
      .def("choose_routes", &Coordinator::choose_routes)
      .def("take_pass", [](Coordinator& self,
                           const nb::list& packed) { return self.take_pass(to_findings(packed)); })
      .def("take_survey",
           [](Coordinator& self, const nb::list& packed) {
             return self.take_survey(to_findings(packed));
           })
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
  cluster::Blueprint blueprint = to_blueprint(packed);
  run_stage([&] { new (self) SplitReader(options, std::move(blueprint), shared, size, data_end); });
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
      .def("survey",
           [](SplitReader& self, std::uint64_t begin, std::uint64_t stop, bool is_guess,
              const std::vector<std::size_t>& keys) {
             return run_split([&] { return self.survey({begin, stop, is_guess}, keys); });
           })
      .def("deal",
           [](SplitReader& self, std::uint64_t begin, std::uint64_t stop, bool is_guess,
              double position) {
             return run_split([&] { return self.deal({begin, stop, is_guess}, position); });
           })
      .def("next_blob", next_ranked_blob);
}

void bind_partition_sorter(nb::module_& module) {
  nb::class_<PartitionSorter>(module, "PartitionSorter")
      .def("__init__",
           [](PartitionSorter* self, const nb::dict& options, const nb::bytes& blueprint,
              std::uint32_t partition) {
             new (self) PartitionSorter(to_options(options), to_blueprint(blueprint), partition);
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
  const nb::exception<TentativeQuoteFailed> registered(module, "IllFormedQuotes");
  module.attr("MOST_PARTITIONS") = cluster::kMostPartitions;
  bind_file_functions(module);
  bind_coordinator(module);
  bind_split_reader(module);
  bind_partition_sorter(module);
}

}  // namespace rowsort::python
