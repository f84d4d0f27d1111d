// The library's functions, for the package's own use. A source or a target is a path in bytes, or
// a pair of a callable and a name, as rowsort/_streams.py makes them.
#include "bindings.h"
#include "gil.h"

namespace rowsort::python {
namespace {

// Bytes that cross into Python are copied, outside the memory budget; this keeps the copies small.
constexpr std::size_t kMostPerCall = std::size_t{1} << 20;

// The callbacks hold borrowed handles, so that they can be copied without the GIL. The caller's
// arguments keep the objects alive.
Source to_source(nb::handle source) {
  if (nb::isinstance<nb::bytes>(source)) return Source::file(to_bytes(source));
  const auto read = [source](char* data, std::size_t size) {
    const HeldGil gil;
    const nb::bytes bytes(call_python(source[0], nb::int_(std::min(size, kMostPerCall))));
    return std::string_view(bytes.c_str(), bytes.size()).copy(data, size);
  };
  return Source::reader(read, to_bytes(source[1]));
}

Target to_target(nb::handle target) {
  if (nb::isinstance<nb::bytes>(target)) return Target::file(to_bytes(target));
  const auto write = [target](std::string_view bytes) {
    const HeldGil gil;
    for (std::size_t at = 0; at < bytes.size(); at += kMostPerCall) {
      const std::string_view piece = bytes.substr(at, kMostPerCall);
      call_python(target[0], nb::bytes(piece.data(), piece.size()));
    }
  };
  return Target::writer(write, to_bytes(target[1]));
}

template <class Work>
nb::object run_without_gil(const nb::list& given, const nb::dict& keywords, const Work& work) {
  const Options options = to_options(keywords);
  std::vector<Source> sources;
  for (const nb::handle source : given) sources.push_back(to_source(source));
  Report report;
  {
    const ReleasedGil no_gil;
    report = work(sources, options);
  }
  return to_python(report);
}

nb::object sort_sources(const nb::list& given, nb::handle output, const nb::dict& keywords) {
  const Target target = to_target(output);
  return run_without_gil(given, keywords, [&](const auto& sources, const Options& options) {
    return sort(sources, target, options);
  });
}

template <auto Inspect>
nb::object inspect_sources(const nb::list& given, const nb::dict& keywords) {
  return run_without_gil(given, keywords, Inspect);
}

}  // namespace
}  // namespace rowsort::python

NB_MODULE(_native, module) {
  using namespace rowsort::python;
  translate_errors();
  module.attr("version") = to_str(rowsort::version());
  module.def("sort", sort_sources);
  module.def("check", inspect_sources<rowsort::check>);
  module.def("explain", inspect_sources<rowsort::explain>);
  module.def("check_in_place", check_in_place);
  nb::module_ cluster = module.def_submodule("_cluster");
  bind_cluster(cluster);
}
