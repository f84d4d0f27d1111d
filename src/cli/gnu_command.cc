#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "cli/command.h"
#include "cli/console.h"
#include "gnu/modes.h"
#include "gnu/syntax/command_line.h"
#include "gnu/syntax/values.h"
#include "rowsort/rowsort.h"

namespace rowsort::cli {
namespace {

constexpr std::string_view kGnuHelp = R"(Usage: sort [OPTION]... [FILE]...
Sorts the lines of the files, or of standard input, as GNU sort does. This is rowsort --gnu.

Orderings, for all keys or, as letters after a position, for one:
  -b, --ignore-leading-blanks    start after any blanks
  -d, --dictionary-order         look only at letters, digits and blanks
  -f, --ignore-case              take small letters for capitals
  -i, --ignore-nonprinting       look only at printable bytes
  -n, --numeric-sort             as decimal numbers
  -g, --general-numeric-sort     as floating-point numbers: 1e9, 0x1F, inf
  -h, --human-numeric-sort       as sizes: 900K, 2M
  -M, --month-sort               as months: Jan, Feb
  -V, --version-sort             as versions: 1.9, 1.10
  -R, --random-sort              at random, with equal keys together
  -r, --reverse                  greatest first
      --sort=WORD                numeric, general-numeric, human-numeric, month, version or random

Keys:
  -k, --key=F[.C][,F[.C]]        from byte C of field F to another, or to the end of the line
  -t, --field-separator=BYTE     fields end at BYTE, instead of at blanks
  -s, --stable                   leave ties in input order, instead of comparing whole lines
  -u, --unique                   keep the first of each tie; with -c, allow no ties
      --random-source=FILE       take the seed of -R from FILE

Instead of sorting:
  -c, --check                    name the first line that is out of order, and exit with 1
  -C, --check=quiet              only exit with 1
  -m, --merge                    merge files that are each in order

Files and resources:
  -o, --output=FILE              write to FILE, which may be an input
  -z, --zero-terminated          lines end in NUL
      --files0-from=FILE         take the names of the inputs from FILE, each ended by NUL
  -S, --buffer-size=SIZE         use this much memory: 500M, 2G, 25%
  -T, --temporary-directory=DIR  keep temporary files here
      --parallel=N               use at most N threads
      --batch-size=N             accepted, and not needed
      --compress-program=PROG    accepted, and not run
      --help                     show this
      --version                  show the version

The locale decides the order of text. With LC_ALL=C it is that of the bytes.
)";

void complain(std::string_view text) {
  const std::string whole = fmt::format("sort: {}", text);
  std::fwrite(whole.data(), 1, whole.size(), stderr);
}

// The layers below end their advice with the names of rowsort's own options.
std::string in_gnu_terms(std::string_view message) {
  using Names = std::pair<std::string_view, std::string_view>;
  for (const auto& [own, gnu] : {Names{" --temp-dir.", " -T."}, Names{" --memory.", " -S."}}) {
    if (!message.ends_with(own)) continue;
    return fmt::format("{}{}", message.substr(0, message.size() - own.size()), gnu);
  }
  return std::string(message);
}

// A closed standard stream must still fail when used, and not come to mean a file of ours.
void hold_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int execute_gnu(const gnu::Settings& settings, const AdjustTuning& adjust) {
  using enum gnu::Action;
  if (settings.output) clean_up_on_signals();
  if (settings.action == kSort) gnu::sort_lines(settings, adjust);
  if (settings.action == kMerge) gnu::merge_lines(settings, adjust);
  if (settings.action == kHelp) print(kGnuHelp);
  if (settings.action == kVersion) {
    print(fmt::format("sort (rowsort {}, a drop-in for GNU coreutils) 9.11\n", version()));
  }
  if (settings.action != kCheck && settings.action != kCheckQuietly) return 0;
  const std::optional<gnu::Disorder> disorder = gnu::check_lines(settings);
  if (disorder && settings.action == kCheck) {
    complain(fmt::format("{}:{}: disorder: {}", settings.files.front(), disorder->number,
                         disorder->line));
  }
  return disorder ? 1 : 0;
}

}  // namespace

std::optional<std::span<char* const>> gnu_words(std::span<char* const> words) {
  if (words.empty()) return std::nullopt;
  const std::string_view program = words[0];
  if (program.substr(program.rfind('/') + 1) == "sort") return words.subspan(1);
  if (words.size() > 1 && std::string_view(words[1]) == "--gnu") return words.subspan(2);
  return std::nullopt;
}

int run_gnu_command(std::span<char* const> words, const AdjustTuning& adjust) {
  hold_closed_streams();
  std::setlocale(LC_ALL, "");
  try {
    return execute_gnu(gnu::parse_command_line(words), adjust);
  } catch (const gnu::BadOption&) {
    std::fputs("Try 'sort --help' for more information.\n", stderr);
  } catch (const gnu::UnknownWord& error) {
    complain(fmt::format("{}\n", error.what()));
    return 1;
  } catch (const std::bad_alloc&) {
    complain("out of memory. Give a smaller -S.\n");
  } catch (const std::exception& error) {
    complain(in_gnu_terms(error.what()) + '\n');
  }
  return 2;
}

}  // namespace rowsort::cli
