// Versions, as bytes that order as -V does.
#pragma once

#include <cstddef>
#include <string_view>

namespace rowsort::gnu {

// Returns the key's end. The rules are in "Version sort ordering" in GNU's manual.
constexpr std::size_t max_version_bytes(std::size_t text_bytes) { return 4 * text_bytes + 16; }
char* write_version(std::string_view text, char* to);

}  // namespace rowsort::gnu
