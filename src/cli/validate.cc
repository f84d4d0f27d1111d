#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "cli/command_line.h"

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
  for (const auto& [option, is_bare] : {std::pair("rank", options.rank == "rank"),
                                        std::pair("dense-rank", options.dense_rank == "rank"),
                                        std::pair("count", options.count == "count")}) {
    if (const std::string* file = missing_file(is_bare, is_name)) {
      fail(kUsage, "there is no file {}. To name the new column, write --{}=NAME.",
           in_quotes(*file), option);
    }
  }
}

void check_each(const CommandLine& line) {
  if (!line.output.empty()) {
    fail(kUsage, "--each keeps the files apart, and -o joins them into one output; give one.");
  }
  if (!line.check && !line.explain && !line.in_place) {
    fail(kUsage, "--each needs --in-place to sort each file, or --check or --explain to read it.");
  }
}

// The order that a file had cannot be brought back, so a whole folder must be asked for.
void check_in_place(const CommandLine& line) {
  if (!line.output.empty()) fail(kUsage, "--in-place and -o both say where to write; give one.");
  if (line.each) return;
  for (const std::string& file : line.files) {
    if (!fs::is_directory(status_of(file))) continue;
    fail(kUsage,
         "{}: it is a folder. To sort every file in it, at any depth, give --each as well as "
         "--in-place.",
         printable(file));
  }
}

}  // namespace

void validate(CommandLine& line) {
  check_modes(line);
  check_optional_values(line);
  if (line.files.empty()) line.files.emplace_back("-");
  if (std::ranges::count(line.files, "-") > 1) {
    fail(kUsage, "standard input can be read only once, but - is given more than once.");
  }
  if (line.in_place) check_in_place(line);
  if (line.each) check_each(line);
  line.each |= line.in_place;
  if (line.output == "-") line.output.clear();
  if (line.no_header) line.options.header_rows = 0;
}

}  // namespace rowsort::cli
