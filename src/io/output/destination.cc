#include "io/output/destination.h"

#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <optional>
#include <string_view>

#include "base/fail.h"
#include "base/text.h"
#include "io/access.h"
#include "io/compression/compression.h"
#include "io/os/descriptor.h"

namespace rowsort::io {
namespace {

namespace fs = std::filesystem;

// Such a link leads to an open file, whatever name it shows.
bool is_descriptor_link(const fs::path& path) {
  struct statfs system{};
  std::error_code error;
  return statfs(path.parent_path().c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC &&
         fs::canonical(path.parent_path(), error).filename() == "fd";
}

std::optional<int> own_descriptor(const fs::path& path) {
  const fs::path directory = path.parent_path();
  std::error_code error;
  if (directory != "/dev/fd" && directory != "/proc/self/fd" &&
      !fs::equivalent(directory, "/proc/self/fd", error)) {
    return std::nullopt;
  }
  const std::string digits = path.filename();
  int number = -1;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, number).ptr != end) return std::nullopt;
  return number;
}

constexpr auto kTableExtensions = std::to_array<std::string_view>(
    {".arrow",   ".avro",   ".bam",      ".bcf",    ".cram", ".docx", ".dta",     ".duckdb",
     ".feather", ".h5",     ".hdf5",     ".npy",    ".npz",  ".ods",  ".orc",     ".pdf",
     ".parquet", ".pickle", ".pkl",      ".pq",     ".rds",  ".sav",  ".sqlite3", ".xls",
     ".xlsb",    ".xlsm",   ".sas7bdat", ".sqlite", ".xlsx"});
constexpr auto kArchiveExtensions = std::to_array<std::string_view>(
    {".7z", ".bgzf", ".br", ".bz", ".bzip2", ".gzip", ".lz", ".lz4", ".lzma", ".lzo", ".rar",
     ".snappy", ".sz", ".tar", ".tgz", ".z", ".zip", ".zstd"});

// Empty if it promises nothing new.
std::string new_extension(const Target& target, std::span<const Source> sources) {
  if (Access::kind(target) != Access::TargetKind::kFile) return "";
  const std::string extension = inner_extension(Access::name(target));
  const auto has_it = [&](const Source& source) {
    return inner_extension(Access::name(source)) == extension;
  };
  return std::ranges::any_of(sources, has_it) ? "" : extension;
}

bool suits(std::string_view extension, const Report& report) {
  const auto is_among = [&](std::initializer_list<std::string_view> some) {
    return std::ranges::count(some, extension) > 0;
  };
  const bool is_json = report.format.starts_with("json");
  if (is_among({".json", ".jsonl", ".ndjson"})) return is_json;
  if (is_among({".tsv", ".tab"})) return report.delimiter == "tab" || report.columns == 1;
  if (is_among({".csv"})) return !is_json;
  return !is_among({".htm", ".html", ".toml", ".xml", ".yaml", ".yml"});
}

}  // namespace

Destination find_destination(const Target& target) {
  using Kind = Destination::Kind;
  if (Access::kind(target) == Access::TargetKind::kDescriptor) {
    return {.kind = Kind::kDescriptor, .descriptor = Access::descriptor(target)};
  }
  const FileLabel label{Role::kOutput, Access::name(target)};
  std::error_code error;
  const fs::path given = fs::absolute(label.name, error);
  if (error) label.fail(ENOENT);
  struct stat status{};
  const bool exists = stat(given.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) label.fail(errno);
  if (exists && S_ISDIR(status.st_mode)) label.fail(EISDIR);

  // A link at a time, since the last may dangle.
  constexpr int kMaxLinks = 40;
  fs::path path = given;
  for (int links = 0; links <= kMaxLinks; ++links) {
    if (const std::optional<int> descriptor = own_descriptor(path)) {
      return {.kind = Kind::kDescriptor, .descriptor = *descriptor};
    }
    const fs::path next = fs::read_symlink(path, error);
    if (error) {
      if (exists && !S_ISREG(status.st_mode)) return {Kind::kDevice, given};
      return {Kind::kFile, path};
    }
    if (is_descriptor_link(path)) {
      // The link's own mode tells how the descriptor was opened.
      const fs::perms mode = fs::symlink_status(path, error).permissions();
      const bool is_file = S_ISREG(status.st_mode);
      if (is_file && (mode & fs::perms::owner_write) == fs::perms::none) label.fail(EBADF);
      return {.kind = Kind::kDevice, .path = path, .appends = is_file};
    }
    path = path.parent_path() / next;
  }
  label.fail(ELOOP);
}

void refuse_binary_name(const Target& target, std::span<const Source> sources) {
  const std::string extension = new_extension(target, sources);
  const bool is_archive = std::ranges::count(kArchiveExtensions, extension) > 0;
  if (!is_archive && std::ranges::count(kTableExtensions, extension) == 0) return;
  std::string_view cure = "Give it an extension such as .csv, and convert it afterwards";
  if (is_archive) cure = "To compress the rows, put .gz, .zst, .xz or .bz2 in place of that";
  if (extension == ".bam" || extension == ".cram")
    cure = "Pipe the rows into samtools view -o FILE";
  if (extension == ".bcf") cure = "Pipe the rows into bcftools view -Ob -o FILE";
  fail(kUsage, "{}: rowsort writes text, not {} files. {}.", printable(Access::name(target)),
       extension, cure);
}

std::optional<std::string> text_name_warning(const Target& target, std::span<const Source> sources,
                                             const Report& report) {
  const std::string extension = new_extension(target, sources);
  if (report.format.empty() || suits(extension, report)) return std::nullopt;
  return fmt::format(
      "{}: rowsort does not convert to {}, so the rows in it are as in the input. Give it the "
      "input's extension.",
      printable(Access::name(target)), extension);
}

}  // namespace rowsort::io
