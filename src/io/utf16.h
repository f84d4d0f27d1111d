// UTF-16 to UTF-8 and back. A lone surrogate takes the three bytes that its number would if it were
// a character, so that the round trip loses nothing. ICU's converters would replace it.
#pragma once

#include <string>

#include "io/encoding.h"
#include "io/reader.h"

namespace rowsort::io {

// `units` must outlive the result. Reading throws Error (kInput) if it ends in half a unit.
// `name` is fit for messages. The way back is encode_output(), in io/output.h.
Reader decode_utf16(Reader& units, const Encoding& encoding, std::string name);

}  // namespace rowsort::io
