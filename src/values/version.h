// Three orders of versions. Each write appends key bytes, and returns false for a misfit.
#pragma once

#include <string_view>

#include "base/buffer.h"

namespace rowsort::values {

// Semantic Versioning's precedence, with any number of parts. 1.9 ties with 1.9.0.
bool write_semantic_version(std::string_view text, Bytes& out);

// The same, but digits in a suffix count by value, PEP 440's stages need no hyphen, and a +build
// breaks ties.
bool write_loose_version(std::string_view text, Bytes& out);

// The order of dpkg.
bool is_debian_version(std::string_view text);
bool write_debian_version(std::string_view text, Bytes& out);

// Three parts, or two with something that no number has.
bool looks_like_a_version(std::string_view text);

}  // namespace rowsort::values
