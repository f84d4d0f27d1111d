// The SIMD scanner: 64 bytes become bit masks, and the masks become marks.
#include "table/scanner.h"

#include <bit>

#include "base/simd.h"
#include "base/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/scanner.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#include "base/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::table::HWY_NAMESPACE {
namespace {

using rowsort::HWY_NAMESPACE::bytes_equal;
using rowsort::HWY_NAMESPACE::kBlock;
using Bits = std::uint64_t;

// Bit i becomes the parity of bits 0 to i.
HWY_INLINE Bits running_parity(Bits bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Follows quoted cells from block to block.
class Quotes {
 public:
  Quotes(const Dialect& dialect, const ScanRange& range)
      : text_(range.text.data()), begin_(range.begin), delimiter_(dialect.delimiter) {}

  [[nodiscard]] HWY_INLINE bool odd() const { return odd_ != 0; }

  // Returns the bytes that are inside quotes. `breaks` are those that may end a cell.
  HWY_INLINE Bits cover(std::uint32_t at, Bits quotes, Bits breaks, Bits line_ends) {
    // Parity is right unless it takes a quote in mid-cell, or after blanks, for an opening one.
    Bits inside = running_parity(quotes) ^ inside_;
    const Bits may_open = ((breaks | quotes) << 1) | closed_ | Bits{starts_cell(at)};
    if (HWY_UNLIKELY((quotes & inside & ~may_open) != 0)) {
      quotes = without_strays(at, quotes);
      inside = running_parity(quotes) ^ inside_;
    }
    const Bits closing = quotes & ~inside;
    odd_ |= (((closing << 1) | closed_) & ~(breaks | quotes)) | (line_ends & inside);
    closed_ = closing >> 63;
    inside_ = 0 - (inside >> 63);
    return inside;
  }

 private:
  [[nodiscard]] HWY_INLINE bool starts_cell(std::uint32_t at) const {
    if (at == begin_) return true;
    const char c = text_[at - 1];
    // No short cuts: the byte is arbitrary, so branches on it would be mispredicted.
    return (int{c == delimiter_} | int{c == '\n'} | int{c == '\r'}) != 0;
  }

  [[nodiscard]] bool opens_cell(std::uint32_t at) const {
    for (; !starts_cell(at); --at) {
      if (!is_blank(text_[at - 1])) return false;
      if (delimiter_ == Dialect::kBlanks) break;
    }
    return true;
  }

  // Keeps the quotes that open, close or double.
  [[nodiscard]] Bits without_strays(std::uint32_t at, Bits quotes) const {
    bool inside = inside_ != 0;
    Bits kept = 0;
    for (; quotes != 0; quotes &= quotes - 1) {
      const Bits bit = quotes & (0 - quotes);
      const bool doubles = (((kept << 1) | closed_) & bit) != 0;
      if (inside || doubles || opens_cell(at + std::countr_zero(quotes))) {
        kept |= bit;
        inside = !inside;
      }
    }
    return kept;
  }

  const char* text_;
  std::uint32_t begin_;
  char delimiter_;
  Bits inside_ = 0;  // all ones if the last block ended inside quotes
  Bits closed_ = 0;  // 1 if it ended with a closing quote
  Bits odd_ = 0;
};

// With blanks as the delimiter, the last blank between two words ends a cell.
class WordGaps {
 public:
  HWY_INLINE Bits last_blanks(Bits blanks, Bits words, bool word_follows, Bits row_ends) {
    // Adding a run's first bit carries through the run and clears it.
    const Bits leading = blanks & ~(blanks + (((row_ends << 1) | at_row_start_) & blanks));
    at_row_start_ = (leading | row_ends) >> 63;
    return blanks & ~leading & ((words >> 1) | (Bits{word_follows} << 63));
  }

 private:
  Bits at_row_start_ = 1;
};

// Both writers store more entries than there are bits, which is cheaper than a mispredicted exit.
HWY_INLINE std::uint32_t* write_marks(std::uint32_t* out, std::uint32_t at, Bits bits) {
  std::uint32_t* const end = out + std::popcount(bits);
#if HWY_MAX_BYTES == 64
  if (end > out + 8) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::ScalableTag<std::uint32_t> tag;
    for (std::uint32_t lane = 0; lane < kBlock; lane += 16, bits >>= 16) {
      const auto mask = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
      hn::StoreU(hn::Compress(hn::Add(hn::Iota(tag, lane), hn::Set(tag, at)), mask), tag, out);
      out += std::popcount(bits & 0xFFFF);
    }
    return end;
  }
#endif
  do {
    for (int i = 0; i < 8; ++i, bits &= bits - 1) *out++ = at + std::countr_zero(bits);
  } while (out < end);
  return end;
}

// `marks_before` counts the marks of earlier blocks.
HWY_INLINE std::uint32_t* write_row_marks(std::uint32_t* out, std::uint32_t marks_before,
                                          Bits marks, Bits row_ends) {
  std::uint32_t* const end = out + std::popcount(row_ends);
  do {
    for (int i = 0; i < 4; ++i, row_ends &= row_ends - 1) {
      *out++ = marks_before + std::popcount(marks & (row_ends ^ (row_ends - 1)));
    }
  } while (out < end);
  return end;
}

template <bool Blanks>
class BlockScanner {
 public:
  struct Found {
    Bits marks;
    Bits row_ends;
  };

  BlockScanner(const Dialect& dialect, const ScanRange& range)
      : text_(range.text),
        delimiter_(dialect.delimiter),
        quote_(dialect.quote),
        quotes_(dialect, range) {}

  [[nodiscard]] bool odd_quotes() const { return quotes_.odd(); }

  HWY_INLINE Found scan(std::uint32_t at) {
    const char* block = text_.data() + at;
    const std::size_t left = text_.size() - at;
    __builtin_prefetch(block + std::min<std::size_t>(left, kKiB));
    const Bits valid = HWY_LIKELY(left >= kBlock) ? ~Bits{0} : (Bits{1} << left) - 1;
    const char next = HWY_LIKELY(left > kBlock) ? block[kBlock] : ' ';

    const Bits feeds = bytes_equal(block, '\n') & valid;
    const Bits returns = bytes_equal(block, '\r') & valid;
    Bits delimiters = bytes_equal(block, delimiter_) & valid;
    if (Blanks) delimiters |= bytes_equal(block, '\t') & valid;
    const Bits breaks = delimiters | feeds | returns;
    Bits row_ends = feeds | (returns & ~((feeds >> 1) | (Bits{next == '\n'} << 63)));

    const Bits quotes = quote_ == 0 ? 0 : bytes_equal(block, quote_) & valid;
    // Once a batch has had a quote, a branch on the next would often be mispredicted.
    seen_quote_ |= quotes != 0;
    if (seen_quote_) {
      const Bits inside = quotes_.cover(at, quotes, breaks, feeds | returns);
      delimiters &= ~inside;
      row_ends &= ~inside;
    }
    if (Blanks) {
      const bool word_follows = !is_blank(next) && !is_line_end(next);
      delimiters = gaps_.last_blanks(delimiters, ~breaks & valid, word_follows, row_ends);
    }
    return {delimiters | row_ends, row_ends};
  }

 private:
  std::string_view text_;
  char delimiter_;
  char quote_;
  bool seen_quote_ = false;
  Quotes quotes_;
  WordGaps gaps_;
};

template <bool Blanks>
void scan_blocks(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  // Room is made, and the batch's end looked for, once for this many bytes.
  constexpr std::uint32_t kStride = 16 * kBlock;
  BlockScanner<Blanks> scanner(dialect, range);
  const auto size = static_cast<std::uint32_t>(range.text.size());
  for (std::uint32_t at = range.begin; at < size;) {
    std::uint32_t* marks = batch.marks.room(kStride);
    std::uint32_t* row_marks = batch.row_marks.room(kStride);
    const std::uint32_t* const first_mark = batch.marks.data() + 1;
    for (const std::uint32_t end = std::min(size, at + kStride); at < end; at += kBlock) {
      const auto found = scanner.scan(at);
      row_marks = write_row_marks(row_marks, static_cast<std::uint32_t>(marks - first_mark),
                                  found.marks, found.row_ends);
      marks = write_marks(marks, at, found.marks);
    }
    batch.marks.end_at(marks);
    batch.row_marks.end_at(row_marks);
    const std::size_t most_marks = batch.size() == 0 ? kMostColumns : scanning::kBatchMarks;
    if (batch.size() >= range.most_rows || batch.end() >= range.stop ||
        batch.marks.size() > most_marks) {
      break;
    }
  }
  batch.odd_quotes = scanner.odd_quotes();
}

}  // namespace

void scan_kernel(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  if (dialect.delimiter == Dialect::kBlanks) {
    scan_blocks<true>(dialect, range, batch);
  } else {
    scan_blocks<false>(dialect, range, batch);
  }
}

}  // namespace rowsort::table::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::table {

void scan(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  if (dialect.escape != 0) return scan_plainly(dialect, range, batch);
  scanning::start(range, batch);
  ROWSORT_DISPATCH(scan_kernel)(dialect, range, batch);
  scanning::finish(range, batch);
}

}  // namespace rowsort::table
#endif
