// What the first bytes of an input say about it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/encoding.h"

namespace rowsort::io {

inline constexpr std::size_t kHeadSize = 4096;

// `head` is the first kHeadSize bytes after any decompression, or all that there are. `encoding` is
// the user's, or empty. Throws Error (kInput) if they are not text that can be sorted; the message
// starts with `name`, which is fit for messages.
Encoding sniff(std::string_view head, const std::string& encoding, std::string_view name);

// Whether those bytes start a Parquet file, which may be encrypted.
bool starts_parquet(std::string_view head);

}  // namespace rowsort::io
