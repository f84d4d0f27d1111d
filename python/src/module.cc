// The library's functions, for the package's own use.
#include "api/calls.h"
#include "api/each.h"
#include "api/folder.h"
#include "bindings.h"
#include "cli/command.h"
#include "file_objects.h"
#include "gil.h"

namespace rowsort::python {
namespace {

template <class Work>
auto run_without_gil(const nb::list& given, CallSize& call_size, const Work& work) {
  std::vector<Source> sources;
  for (const nb::handle source : given) sources.push_back(to_source(source, call_size));
  const ReleasedGil no_gil;
  return work(sources);
}

nb::object sort_sources(const nb::list& given, nb::handle output, const nb::dict& keywords,
                        nb::handle parquet) {
  const Options options = to_options(keywords);
  CallSize call_size(options);
  PythonTarget target(output, call_size);
  return to_python(run_without_gil(given, call_size, [&](const auto& sources) {
    Report report = api::sort(sources, target.get(), options, nullptr, to_run_parquet(parquet));
    target.flush();
    return report;
  }));
}

template <auto Inspect>
nb::object inspect_sources(const nb::list& given, const nb::dict& keywords, nb::handle parquet) {
  const Options options = to_options(keywords);
  CallSize call_size(options);
  return to_python(run_without_gil(given, call_size, [&](const auto& sources) {
    return Inspect(sources, options, nullptr, to_run_parquet(parquet));
  }));
}

template <api::Mode kMode>
nb::list take_each(const nb::list& given, const nb::dict& keywords, nb::handle parquet) {
  const Options options = to_options(keywords);
  CallSize call_size(options);
  std::vector<Outcome> outcomes;
  run_without_gil(given, call_size, [&](const auto& sources) {
    api::run_each(
        kMode, sources, [&](Outcome outcome) { outcomes.push_back(std::move(outcome)); }, options,
        nullptr, to_run_parquet(parquet));
  });
  nb::list list;
  for (const Outcome& outcome : outcomes) list.append(to_python(outcome));
  return list;
}

// It takes over the process's signals.
int run_command(const nb::list& given, nb::handle parquet) {
  std::vector<std::string> words{"rowsort"};
  for (const nb::handle word : given) words.push_back(to_bytes(word));
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  const ReleasedGil no_gil;
  return cli::run_command(static_cast<int>(arguments.size()), arguments.data(), nullptr,
                          to_run_parquet(parquet));
}

nb::list to_paths(const std::vector<std::string>& paths) {
  nb::list list;
  for (const std::string& path : paths) list.append(nb::bytes(path.data(), path.size()));
  return list;
}

nb::list files_in(const nb::bytes& folder) {
  const std::string path = to_bytes(folder);
  const Options options{.cancelled = interrupt_check()};
  Monitor monitor(options);
  return to_paths(without_gil([&] { return api::files_in(path, monitor); }));
}

nb::list files_among(const nb::list& given) {
  std::vector<std::string> paths;
  for (const nb::handle path : given) paths.push_back(to_bytes(path));
  return to_paths(api::files_among(paths));
}

}  // namespace
}  // namespace rowsort::python

NB_MODULE(_native, module) {
  using namespace rowsort::python;
  using rowsort::api::Mode;
  // pyarrow keeps a file that failed, and so its call, until the process ends.
  nb::set_leak_warnings(false);
  translate_errors();
  module.attr("version") = to_str(rowsort::version());
  module.def("sort", sort_sources);
  module.def("check", inspect_sources<rowsort::api::check>);
  module.def("explain", inspect_sources<rowsort::api::explain>);
  module.def("sort_each", take_each<Mode::kSort>);
  module.def("check_each", take_each<Mode::kCheck>);
  module.def("explain_each", take_each<Mode::kExplain>);
  module.def("files_in", files_in);
  module.def("files_among", files_among);
  module.def("run_command", run_command);
  bind_frames(module);
  bind_streams(module);
  nb::module_ cluster = module.def_submodule("_cluster");
  bind_cluster(cluster);
}
