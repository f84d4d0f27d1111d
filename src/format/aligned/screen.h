// Text as a terminal shows it: with no escape codes, and with a position for each word.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "format/text/colours.h"

namespace rowsort::format {

// What a program counted when it padded its cells. Go's and Python's count characters, and C's
// printf counts bytes.
enum class Measure { kDisplay, kCharacters, kBytes };
inline constexpr std::array kMeasures = {Measure::kDisplay, Measure::kCharacters, Measure::kBytes};

std::size_t width_of(std::string_view text, Measure measure);

// Whether each byte takes one position under every measure.
bool is_narrow_text(std::string_view text);

struct Word {
  std::string_view text;
  std::size_t begin = 0;  // positions
  std::size_t end = 0;
};

inline constexpr std::size_t kMaxWords = 4096;

// Replaces `words` with those of `line`, in which a tab goes on to the next multiple of 8. Word
// number kMaxWords takes all the rest.
void split_words(std::string_view line, Measure measure, std::vector<Word>& words);

// Two words of one line, and all between them.
inline std::string_view text_through(const Word& first, const Word& last) {
  return {first.text.begin(), last.text.end()};
}

}  // namespace rowsort::format
