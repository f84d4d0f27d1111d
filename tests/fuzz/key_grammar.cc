// The input's first line is a list of keys, and its other lines are a header's names. The keys must
// resolve to columns that their own spelling names again, or be refused in one printable line.
#include <cstddef>
#include <cstdint>

#include "../keys/column.h"

namespace rowsort::keys::test {
namespace {

void check_resolution(std::string_view text, const Strings& names) {
  const KeyRequest request(text);
  require(request.found_in(names) <= request.named(), "more names were found than asked for");
  const std::size_t width = names.size() + 1;
  for (const ColumnKey& key : request.resolve(names, width, "t")) {
    require(key.column < width, "a column is beyond the table");
    require(request.found_in(names) == request.named(), "detection would pass over this header");
    const Encoder usable(key, choose(key, {}, {}), {});
    if (printable(key.name) != key.name || std::count(names.begin(), names.end(), key.name) > 1) {
      continue;
    }
    std::string typed = spelling(key);
    if (key.name.find_first_of("'\\") != std::string::npos) continue;  // only a shell undoes those
    std::erase(typed, '\'');
    require(KeyRequest(typed).resolve(names, width, "t").at(0).column == key.column,
            "the spelling names another column");
  }
  require(request.empty() || !request.resolve_paths(names, "t").empty(), "the keys were lost");
}

void check(std::string_view input) {
  // order(@FILE) would read whatever file the fuzzer happened to name.
  if (input.find('@') != std::string_view::npos) return;
  const std::string_view text = input.substr(0, input.find('\n'));
  const io::CellDecoder decoder;
  Strings names;
  for (input.remove_prefix(text.size()); !input.empty();) {
    const std::string_view line = input.substr(1, input.find('\n', 1) - 1);
    names.push_back(decoder.decode(trim(line)));
    input.remove_prefix(1 + line.size());
  }
  try {
    check_resolution(text, names);
  } catch (const Error& error) {
    require(printable(error.what()) == error.what(), "a message is not printable");
  }
}

}  // namespace
}  // namespace rowsort::keys::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowsort::keys::test::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
