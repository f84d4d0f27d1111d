// Whatever the bytes, the two readers of stamps agree, and a sort of them as a log ends in an Error
// or in output that has lost none of them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "format/log/log_line.h"
#include "format/log/stamps.h"
#include "rowsort/rowsort.h"

namespace {

void compare_readers(std::string text) {
  using namespace rowsort::format;
  text.append(128, '\n');
  LogStamp quick;
  LogStamp plain;
  const bool is_stamp = read_stamp(text.data(), quick);
  if (is_stamp != read_stamp_plainly(text.data(), plain)) std::abort();
  if (is_stamp && quick != plain) std::abort();
}

void compare_entry_tests(std::string line) {
  using namespace rowsort::format;
  const std::size_t size = line.size();
  line.append(128, '\n');
  for (const Syntax syntax : {Syntax::kText, Syntax::kPairs, Syntax::kJson}) {
    const LineRules rules{{syntax}};
    EntryLine read;
    const std::string_view text(line.data(), size);
    if (starts_entry(text, rules) != read_entry_line(text, rules, read)) std::abort();
  }
}

// A last entry may gain a line end.
std::string sorted_bytes(std::string text) {
  std::erase_if(text, [](char c) { return c == '\n' || c == '\r'; });
  std::ranges::sort(text);
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  constexpr std::array kFormats = {"", "log", "logfmt", "pattern"};
  constexpr std::array kKeys = {"", "level,message", "4-,1", "status,path,agent", "a,time"};
  // The fuzzer would be long in finding a stamp by itself.
  constexpr std::array kOpenings = {"",
                                    "2024-03-05 08:30:00",
                                    "Mar  5 08:30:00 ",
                                    "24/03/05 08:30:00 INFO a=",
                                    "I0305 08:30:00",
                                    "h - - [05/Mar/2024:08:30:00 +0100] \"",
                                    "ts=2024-03-05T08:30:00Z a=",
                                    R"({"level":30,"time":1709627400000,"a":)",
                                    "a.log:2024-10-27 02:30:00",
                                    "web-1  | 03/05/2024 08:30:00",
                                    "<14>1 - h [x a=\""};
  const std::string text =
      kOpenings[data[1] % kOpenings.size()] + std::string(data + 2, data + size);
  compare_readers(text);
  compare_entry_tests(text.substr(0, text.find_first_of("\r\n")));

  rowsort::Options options{.keys = kKeys[data[0] / 4 % kKeys.size()],
                           .format = kFormats[data[0] % 4]};
  if (data[0] >= 128) options.zone = {"Europe/Berlin"};
  if (options.format == "pattern") options.pattern = R"(^(?P<time>\S+) (?P<a>.)?)";
  // A leading byte order mark rules out compression and UTF-16, which change the bytes.
  const std::string log = "\xEF\xBB\xBF" + text;
  std::string output;
  try {
    rowsort::sort({rowsort::Source::buffer(log)}, rowsort::Target::buffer(output), options);
  } catch (const rowsort::Error&) {
    if (!output.empty()) std::abort();
    return 0;
  }
  if (sorted_bytes(output) != sorted_bytes(log)) std::abort();
  return 0;
}
