// Whatever the bytes, detection ends in an Error or in one head that suits them.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "detect/reading.h"
#include "format/formats.h"
#include "rowsort/error.h"

namespace {

using rowsort::format::Head;

bool suits(const Head& head, const std::string& text) {
  const bool has_sound_header =
      !head.header || (head.header->begin <= head.data_begin || !head.header->is_complete);
  const bool is_plain_list = !head.is_list || (!head.header && head.dialect.escape == 0);
  return head.data_begin <= text.size() && has_sound_header && is_plain_list &&
         !head.description.empty() && head.columns <= head.widest;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  static const auto kKeys =
      std::to_array<std::vector<std::string>>({{}, {}, {"a"}, {"a", "b"}, {"1"}, {"3"}, {"2024"}});
  constexpr std::array kNames = {"standard input", "t.csv", "t.log", "t.md", "t.bed", "t.json"};
  const std::vector<std::string>& keys = kKeys[data[0] % kKeys.size()];
  const std::string name = kNames[data[0] / kKeys.size() % kNames.size()];
  const std::string text(data + 1, data + size);
  if (text == "\xEF\xBB\xBF") return 0;  // it is empty
  try {
    Head head = rowsort::testing::head_of(text, keys, name);
    if (!suits(head, text) || head != rowsort::testing::head_of(text, keys, name)) {
      std::abort();
    }
    rowsort::format::open_format(std::move(head));
  } catch (const rowsort::Error&) {
    return 0;
  }
  return 0;
}
