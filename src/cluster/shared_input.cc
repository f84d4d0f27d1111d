#include "cluster/shared_input.h"

#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "io/compression/compression.h"
#include "io/opened_source.h"
#include "io/sniff.h"
#include "table/lines.h"

namespace rowsort::cluster {
namespace {

std::unique_ptr<io::Input> view_of(const io::Input& input, std::string name, std::uint64_t begin) {
  return io::make_input(std::move(name), input.size() - begin, input.encoding(),
                        [&input, begin](std::uint64_t offset, std::span<char> into) {
                          input.read_at(begin + offset, into);
                        });
}

io::Inputs open_by_path(const SharedFile& file, Task& task, io::Spool& spool) {
  const Source source = Source::file(file.path);
  try {
    return io::open_inputs({&source, 1}, task.options.encoding, task.options.threads, spool,
                           task.monitor);
  } catch (const Error& error) {
    // If the system refused, the path that this machine tried is the more useful.
    const std::string path = printable(file.path);
    const std::string_view message = error.what();
    if (error.kind() == Error::Kind::kSystem || !message.starts_with(path)) throw;
    fail(error.kind(), "{}{}", printable(file.name), message.substr(path.size()));
  }
}

}  // namespace

Storage find_storage(const SharedFile& file, const Options& options) {
  const Source source = Source::file(file.name);
  const std::string name = printable(file.name);
  io::check_sources({&source, 1}, nullptr);
  if (!std::filesystem::is_regular_file(file.name)) {
    fail(kUsage, "{}: executors can read only regular files. Save it on storage that they share.",
         name);
  }
  io::Monitor monitor(options);
  const io::OpenedSource opened(source, monitor);
  const bool is_packed = io::compression_of_content(opened.head()) != nullptr ||
                         io::sniff(opened.head(), options.encoding, name).is_utf16();
  return {opened.size().value_or(0), is_packed};
}

SharedInput::SharedInput(const SharedFile& file, Task& task)
    : spool_(task.request.budget.spool_share(), task.request.budget.temp_dir),
      opened_(open_by_path(file, task, spool_)),
      named_(view_of(*opened_.front(), printable(file.name), 0)) {
  task.request.budget.spooled = spool_.resident_bytes();
  if (named_->size() >= kPlacesPerInput) {
    fail(kLimit, "{}: on a cluster, one input may hold less than {}. Cut it into several.",
         named_->name(), byte_size(kPlacesPerInput));
  }
}

std::unique_ptr<io::Input> tail_of(const io::Input& input, std::uint64_t begin) {
  return view_of(input, input.name(), begin);
}

std::uint64_t count_lines(const io::Input& input, std::uint64_t begin, std::uint64_t end) {
  if (begin == 0) return table::line_at(input, end) - 1;
  // The byte before shows whether the first is the second half of a CRLF.
  const auto tail = tail_of(input, begin - 1);
  return table::line_at(*tail, end - begin + 1) - table::line_at(*tail, 1);
}

}  // namespace rowsort::cluster
