// Parts of an input, on disk and in memory, their line numbers, and the faults that reading them
// can meet.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "format/text/dialect.h"
#include "format/text/scanner.h"
#include "io/input/input.h"
#include "io/output/output.h"
#include "rowsort/error.h"

namespace rowsort::format {

// The rows of an input from `begin` to `end`.
struct Extent {
  const io::Input* input = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  [[nodiscard]] Extent from(std::uint64_t offset) const { return {input, offset, end}; }
};

// Bytes that cannot be read as rows. Under a dialect or a start that is only a guess, it shows that
// the guess is wrong.
class BadRow : public Error {
 public:
  using Error::Error;
};

class TooWide : public BadRow {
 public:
  using BadRow::BadRow;
};

// A row contradicts the reading that the first rows led to. Like BadRow, it ends the reading of a
// batch. Detection under Hints::is_retry finds a reading that no row can contradict.
struct Misread {
  std::string_view cure{};  // advice that settles the reading beforehand, with no full stop
};

// Runs `read`, and returns whether it ended so.
template <class Read>
bool is_misread(Read read) {
  try {
    read();
    return false;
  } catch (const Misread&) {
    return true;
  }
}

// Runs `read`, and returns what it threw if that was BadRow or Misread.
template <class Read>
std::exception_ptr try_rows(Read read) {
  try {
    read();
    return nullptr;
  } catch (const BadRow&) {
    return std::current_exception();
  } catch (const Misread&) {
    return std::current_exception();
  }
}

// A part of an input, in memory and ready to scan: it is never cut inside a line end, and a last
// row with no line end gains one.
class Window {
 public:
  // Loads at most `size` bytes from the start of `extent`.
  void load(const Extent& extent, std::uint64_t size, std::string_view line_end, RowEnds ends);
  // Makes the window start as if inside a quoted cell, at the cost of its first byte.
  void open_quote(char quote) { text_[0] = quote; }
  void release() { text_.release(); }

  [[nodiscard]] std::string_view text() const { return text_.view(); }
  [[nodiscard]] const io::Input& input() const { return *extent_.input; }
  // The offset in the input of text()[index].
  [[nodiscard]] std::uint64_t offset(std::uint32_t index) const {
    return std::min(extent_.begin + index, extent_.end);
  }
  [[nodiscard]] bool reaches_end() const { return reaches_end_; }
  // "file:line" of text()[index].
  [[nodiscard]] std::string locate(std::uint32_t index) const;

  // scan(), which throws for a row that is too wide and for ill-formed tentative quotes.
  void scan(const Dialect& dialect, const ScanRange& range, RowBatch& batch) const;

  // Throws the reason why the row at `index` does not end in the window, which either reaches the
  // end or holds `row_limit` bytes of it.
  [[noreturn]] void refuse_row(const Dialect& dialect, std::uint32_t index,
                               std::uint64_t row_limit) const;

 private:
  Extent extent_;
  Bytes text_;
  RowEnds row_ends_ = RowEnds::kAny;
  bool reaches_end_ = false;
};

// The end of a message about something that passes `row_limit`.
std::string row_limit_advice(std::uint64_t row_limit);

// From 1, and counted only when a message needs it. Each of `ends` ends a line, also inside quotes.
std::uint64_t line_at(const io::Input& input, std::uint64_t offset, RowEnds ends = RowEnds::kAny);

// "file:line".
std::string locate(const io::Input& input, std::uint64_t offset, RowEnds ends = RowEnds::kAny);

// All that follows the byte order mark, if there is one.
Extent after_bom(const io::Input& input);

// Returns the last byte, if there is one.
std::optional<char> copy_bytes(const Extent& bytes, io::Output& output);

// The `size` bytes at `offset`, or as many as there are.
std::string read_some(const io::Input& input, std::uint64_t offset, std::uint64_t size);

// Gives `use` each block of the bytes in turn, with its offset.
template <class Use>
void for_each_block(const Extent& bytes, Use use) {
  constexpr std::uint64_t kStep = 64 * kKiB;
  for (std::uint64_t at = bytes.begin; at < bytes.end; at += kStep) {
    use(read_some(*bytes.input, at, std::min(kStep, bytes.end - at)), at);
  }
}

// As much of its start as detection searches for a character or a sign.
inline std::string read_start(const Extent& text) {
  return read_some(*text.input, text.begin, 64 * kKiB);
}

}  // namespace rowsort::format
