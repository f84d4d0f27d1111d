// Normalisation and case folding. ICU does the work, but only for text that needs it.
#pragma once

#include <string>
#include <string_view>

namespace rowsort::keys {

// True only for valid UTF-8 in NFC, and for all such text that has no long run of combining marks.
bool is_nfc(std::string_view text);

// Returns valid UTF-8 in NFC: `text` itself, or a view of `scratch`.
std::string_view to_nfc(std::string_view text, std::string& scratch);

// The fast twin of to_nfc(), for padded bytes, which asks ICU only once about a pair of characters.
// Writes no more than `text` has, and may overwrite 8 bytes more. Returns the end; or null if it
// is not UTF-8, has a control character that a key must escape, or needs more than joining marks.
char* put_nfc(std::string_view text, char* to);

// Returns valid UTF-8 `text` fit to be collated in linear time: itself, or a view of `scratch` in
// which long runs of combining marks are cut by U+034F, which collation ignores (see UAX #15).
std::string_view to_stream_safe(std::string_view text, std::string& scratch);

// Sets `folded` to valid UTF-8 `text` with its case folded, in NFC.
void fold_case(std::string_view text, std::string& folded);

// to_nfc(), or else fold_case() into `scratch`.
std::string_view to_comparable(std::string_view text, bool ignores_case, std::string& scratch);

}  // namespace rowsort::keys
