// Encodings whose rows cannot be cut as bytes: to UTF-8 and back, with no loss.
//
// Both ways pass through UTF-16. A lone surrogate there takes the three bytes that its number would
// if it were a character, where ICU's converters would replace it. See also io/charset.h.
#pragma once

#include <string>

#include "io/encoding.h"
#include "io/input/reader.h"

namespace rowsort::io {

// Text that is to be written as UTF-8, and not as it came, must be left no escapes.
enum class Escapes { kKeep, kResolve };

// Reading throws Error (kInput) if the bytes of `raw` cannot be kept. `name` is fit for messages.
// The way back is encode_output(), in io/output/output.h.
Reader decode_input(Reader raw, const Encoding& encoding, std::string name, Escapes escapes);

}  // namespace rowsort::io
