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
#include "cli/texts.h"
#include "gnu/modes.h"
#include "gnu/syntax/command_line.h"
#include "gnu/syntax/values.h"
#include "rowsort/rowsort.h"

namespace rowsort::cli {
namespace {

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
  if (settings.action == kHelp) print(gnu_help());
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
