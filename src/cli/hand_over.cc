#include "cli/hand_over.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "api/file_list.h"
#include "base/fail.h"
#include "cli/console.h"
#include "format/text/window.h"
#include "io/access.h"
#include "io/checks.h"
#include "io/input/sniff.h"
#include "io/os/descriptor.h"

namespace rowsort::cli {
namespace {

constexpr const char* kProgram = "rowsort-parquet";

// Returns a descriptor that the next program inherits: `wanted`, unless that is negative.
int pass_on(const io::Input& input, const api::ParquetCall& call, int wanted) {
  const std::string& folder = call.request.budget.temp_dir;
  io::TempFile copy(folder);
  format::for_each_block(
      {&input, 0, input.size()},
      [&](std::string_view block, std::uint64_t offset) { copy.write_at(offset, block); });
  const int passed = wanted < 0 ? dup(copy.descriptor()) : dup2(copy.descriptor(), wanted);
  if (passed < 0) io::FileLabel{io::Role::kTemporary, folder}.fail(errno);
  return passed;
}

// A file that cannot be read is none, and is reported in its turn.
bool is_parquet_file(const std::string& path) {
  const io::Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::array<char, 16> head{};
  const ssize_t size = file ? pread(file.get(), head.data(), head.size(), 0) : -1;
  return size > 0 && io::starts_parquet({head.data(), static_cast<std::size_t>(size)});
}

}  // namespace

void HandOver::run() const {
  std::error_code unknown;
  const std::string beside =
      std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename(kProgram);
  std::vector<const char*> arguments{kProgram};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  auto* const argv = const_cast<char* const*>(arguments.data());
  hold_interrupts(true);  // Python would print a traceback for one that came as it started
  if (!unknown) execv(beside.c_str(), argv);
  execvp(kProgram, argv);
  fail(
      kUsage,
      "{}: Parquet needs the program {}, which {}. Install it with: pip install 'rowsort[parquet]'",
      file, kProgram,
      errno == ENOENT ? "is neither beside rowsort nor on PATH"
                      : fmt::format("cannot be run ({})", std::strerror(errno)));
}

void hand_over(const api::ParquetCall& call, std::span<const std::string> words) {
  HandOver next{"", {words.begin(), words.end()}};
  for (std::size_t i = 0; i < call.sources.size(); ++i) {
    const Source& source = call.sources[i];
    const io::Input& input = *call.inputs[i];
    if (next.file.empty() && input.size() > 0) next.file = input.name();
    if (io::can_be_read_again(source)) continue;
    if (io::Access::is_file(source)) {
      std::ranges::replace(next.words, io::Access::name(source),
                           fmt::format("/dev/fd/{}", pass_on(input, call, -1)));
    } else {
      pass_on(input, call, io::Access::descriptor(source));
    }
  }
  throw HandOver(std::move(next));
}

void hand_over_if_any(std::span<const Source> sources, std::uint64_t memory,
                      std::span<const std::string> words) {
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  const api::FileList list = api::list_files(sources, monitor, memory);
  for (const api::ListedFile& file : list.files) {
    if (file.size > 0 && is_parquet_file(file.name)) {
      throw HandOver{printable(file.name), {words.begin(), words.end()}};
    }
  }
}

}  // namespace rowsort::cli
