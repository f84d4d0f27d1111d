// Normalisation and case folding. ICU does the work, but only for text that needs it.
#pragma once

#include <string>
#include <string_view>

namespace rowsort::keys {

// True only for valid UTF-8 in NFC. It knows the common scripts, and says false for the rest.
bool is_plainly_nfc(std::string_view text);

// Returns valid UTF-8 in NFC: `text` itself, or a view of `scratch`.
std::string_view to_nfc(std::string_view text, std::string& scratch);

// Sets `folded` to valid UTF-8 `text` with its case folded, in NFC.
void fold_case(std::string_view text, std::string& folded);

}  // namespace rowsort::keys
