#include "format/output_name.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

#include "base/fail.h"
#include "base/text.h"
#include "io/access.h"

namespace rowsort::format {
namespace {

using io::Access;

constexpr auto kTableExtensions = std::to_array<std::string_view>(
    {".arrow",   ".avro",   ".bam",      ".bcf",    ".cram", ".docx", ".dta",     ".duckdb",
     ".feather", ".h5",     ".hdf5",     ".npy",    ".npz",  ".ods",  ".orc",     ".pdf",
     ".parquet", ".pickle", ".pkl",      ".pq",     ".rds",  ".sav",  ".sqlite3", ".xls",
     ".xlsb",    ".xlsm",   ".sas7bdat", ".sqlite", ".xlsx"});
constexpr auto kArchiveExtensions = std::to_array<std::string_view>(
    {".7z", ".bgzf", ".br", ".bz", ".bzip2", ".gzip", ".lz", ".lz4", ".lzma", ".lzo", ".rar",
     ".snappy", ".sz", ".tar", ".tgz", ".z", ".zip", ".zstd"});

constexpr auto kTextExtensions = std::to_array<std::string_view>(
    {".bed", ".csv", ".gff", ".htm",  ".html", ".json", ".jsonl", ".log", ".md",   ".ndjson",
     ".psv", ".sam", ".tab", ".toml", ".tsv",  ".txt",  ".vcf",   ".xml", ".yaml", ".yml"});

// Empty if it promises nothing new.
std::string new_extension(const Target& target, std::span<const Source> sources) {
  if (!Access::is_file(target)) return "";
  const std::string extension = io::inner_extension(Access::name(target));
  const auto has_it = [&](const Source& source) {
    return io::inner_extension(Access::name(source)) == extension;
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

std::string usual_extension(const Head& head) {
  constexpr auto kNamedAlike =
      std::to_array<std::string_view>({"json", "jsonl", "log", "vcf", "sam", "gff", "bed"});
  if (std::ranges::count(kNamedAlike, head.format) > 0) return '.' + head.format;
  if (head.format == "markdown") return ".md";
  if (head.format != "table") return ".txt";
  const char delimiter = head.dialect.delimiter;
  if (delimiter == '\t') return ".tsv";
  return delimiter == ',' || delimiter == ';' ? ".csv" : ".txt";
}

}  // namespace

bool has_parquet_extension(const std::string& name) {
  const std::string extension = io::inner_extension(name);
  return extension == ".parquet" || extension == ".pq";
}

void refuse_other_name(const Target& target, std::span<const Source> sources) {
  if (!Access::is_file(target)) return;
  const std::string& name = Access::name(target);
  if (io::compression_of_name(name) != nullptr) {
    fail(kUsage,
         "{}: Parquet has its own compression, and cannot be read in an archive. End the "
         "name with .parquet.",
         printable(name));
  }
  const std::string extension = new_extension(target, sources);
  const auto is_among = [&](const auto& some) { return std::ranges::count(some, extension) > 0; };
  if (has_parquet_extension(name) ||
      !(is_among(kTextExtensions) || is_among(kTableExtensions) || is_among(kArchiveExtensions))) {
    return;
  }
  fail(kUsage,
       "{}: the input is Parquet, and rowsort does not convert it to {}. End the name with "
       ".parquet.",
       printable(name), extension);
}

void refuse_binary_name(const Target& target, std::span<const Source> sources,
                        bool may_be_parquet) {
  const auto is_parquet = [](const auto& file) {
    return has_parquet_extension(Access::name(file));
  };
  if (may_be_parquet && (is_parquet(target) || std::ranges::any_of(sources, is_parquet))) return;
  const std::string extension = new_extension(target, sources);
  const bool is_archive = std::ranges::count(kArchiveExtensions, extension) > 0;
  if (!is_archive && std::ranges::count(kTableExtensions, extension) == 0) return;
  std::string_view cure = "Give it an extension such as .csv, and convert it afterwards";
  if (is_archive) cure = "To compress the rows, put .gz, .zst, .xz or .bz2 in place of that";
  if (extension == ".bam" || extension == ".cram")
    cure = "Pipe the rows into samtools view -o FILE";
  if (extension == ".bcf") cure = "Pipe the rows into bcftools view -Ob -o FILE";
  if (has_parquet_extension(Access::name(target))) {
    fail(kUsage, "{}: the input is text, and rowsort does not convert it to Parquet. {}.",
         printable(Access::name(target)), cure);
  }
  fail(kUsage, "{}: rowsort writes text, not {} files. {}.", printable(Access::name(target)),
       extension, cure);
}

std::string extension_for(const std::string& input, const io::Compression* compression,
                          const Head& head) {
  std::filesystem::path name = input;
  std::string outer(compression != nullptr ? compression->extension : "");
  if (io::compression_of_name(input) != nullptr) {
    outer = name.extension();
    name = name.stem();
  }
  const auto is_rotation = [](const std::string& last) {
    return last.size() > 1 && is_digits(last.substr(1));
  };
  if (is_rotation(name.extension())) name = name.stem();
  const std::string inner = name.extension();
  return (inner.size() > 1 ? inner : usual_extension(head)) + outer;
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

}  // namespace rowsort::format
