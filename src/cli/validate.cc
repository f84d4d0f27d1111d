#include <algorithm>
#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "cli/command_line.h"
#include "io/compression/compression.h"

namespace rowsort::cli {
namespace {

namespace fs = std::filesystem;

fs::file_status status_of(const std::string& path) {
  std::error_code left_for_the_library;
  return fs::status(path, left_for_the_library);
}

void check_modes(const CommandLine& line) {
  if (line.check && line.explain)
    fail(kUsage, "--check and --explain cannot be combined; give one.");
  if ((line.check || line.explain) && (line.in_place || !line.output.empty())) {
    fail(kUsage, "{} writes no rows, so it cannot be combined with {}; give one.",
         line.check ? "--check" : "--explain", line.in_place ? "--in-place" : "-o");
  }
  if (line.no_header && line.options.header_rows) {
    fail(kUsage, "-H and --header-rows cannot be combined; -H means --header-rows 0.");
  }
}

// `--job cars`, `--shuffle 7` and `--rank place` name a file, which is seldom what was meant.
void check_optional_values(const CommandLine& line) {
  const Options& options = line.options;
  const auto missing_file = [&](bool is_bare, auto may_be_value) -> const std::string* {
    for (const std::string& file : line.files) {
      if (is_bare && may_be_value(file) && !fs::exists(status_of(file))) return &file;
    }
    return nullptr;
  };
  const auto is_job = [](auto& word) {
    return word == "table" || word == "comments" || word == "cars";
  };
  const auto is_name = [](auto& word) { return word.find_first_of("./-") == std::string::npos; };
  const auto is_clock = [](auto& word) { return word.find(':') <= 2 && is_digit(word[0]); };
  if (const auto* file = missing_file(!options.since.empty() || !options.until.empty(), is_clock)) {
    fail(kUsage, "there is no file {}. Put a day and its time in quotes, as in '2024-03-05 08:30'.",
         in_quotes(*file));
  }
  if (const std::string* file = missing_file(options.job == "auto", is_job)) {
    fail(kUsage, "there is no file \"{0}\". To name the job, write --job={0}.", *file);
  }
  if (const std::string* file = missing_file(options.shuffle && !options.seed, is_digits)) {
    fail(kUsage, "there is no file \"{0}\". To give a seed, write --shuffle={0}.", *file);
  }
  if (const std::string* file =
          missing_file(options.rank == "rank" || options.count == "count", is_name)) {
    fail(kUsage, "there is no file {}. To name the new column, write --{}=NAME.", in_quotes(*file),
         options.rank == "rank" ? "rank" : "count");
  }
}

// Input is unpacked by its content and output is packed by its name, so the two must agree.
void check_compression_is_kept(const std::string& file) {
  const io::Compression* held = io::compression_of_file(file);
  const io::Compression* named = io::compression_of_name(file);
  if (held == named) return;
  fail(kUsage,
       "{}: it is {}, but by its name --in-place would write it as {}. Rename it, or name the "
       "output with -o.",
       printable(file),
       held != nullptr ? fmt::format("compressed with {}", held->name) : "not compressed",
       named != nullptr ? named->name : "plain text");
}

void check_in_place(const CommandLine& line) {
  if (!line.output.empty()) fail(kUsage, "--in-place and -o both say where to write; give one.");
  if (line.files.size() > 1) {
    fail(kUsage, "--in-place takes one file, not {}. Sort each by itself, or join them with -o.",
         line.files.size());
  }
  const std::string& file = line.files.front();
  if (file == "-")
    fail(kUsage, "--in-place cannot replace standard input. Name a file, or use -o.");
  const fs::file_status status = status_of(file);
  if (fs::is_directory(status)) {
    fail(kUsage,
         "{}: --in-place takes a file, not a folder. Sort each file by itself, or join them with "
         "-o.",
         printable(file));
  }
  if (fs::is_other(status)) {
    fail(kUsage, "{}: --in-place needs a regular file. Name the output with -o.", printable(file));
  }
  if (fs::is_regular_file(status)) check_compression_is_kept(file);
}

}  // namespace

void validate(CommandLine& line) {
  check_modes(line);
  check_optional_values(line);
  if (line.files.empty()) line.files.emplace_back("-");
  if (std::ranges::count(line.files, "-") > 1) {
    fail(kUsage, "standard input can be read only once, but - is given more than once.");
  }
  if (line.in_place) {
    check_in_place(line);
    line.output = line.files.front();
  }
  if (line.output == "-") line.output.clear();
  if (line.no_header) line.options.header_rows = 0;
}

}  // namespace rowsort::cli
