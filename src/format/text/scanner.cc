// The SIMD scanner: 64 bytes become bit masks, and the masks become marks.
#include "format/text/scanner.h"

#include <array>
#include <bit>

#include <cassert>

#include "base/simd.h"
#include "base/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "format/text/scanner.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#include "base/masks-inl.h"
#include "format/text/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::format::HWY_NAMESPACE {
namespace {

using rowsort::HWY_NAMESPACE::bytes_equal;
using rowsort::HWY_NAMESPACE::has_either;
using rowsort::HWY_NAMESPACE::running_parity;

constexpr std::uint32_t kLookAhead = kKiB;

// Follows quoted cells from block to block.
class Quotes {
 public:
  Quotes(const Dialect& dialect, const ScanRange& range)
      : text_(range.text.data()),
        begin_(range.begin),
        delimiter_(dialect.separator()),
        row_ends_(dialect.row_ends),
        splits_at_blanks_(dialect.splits_at_blanks) {}

  [[nodiscard]] HWY_INLINE bool odd() const { return (spans_lines_ | runs_on_) != 0; }
  [[nodiscard]] HWY_INLINE bool run_on() const { return runs_on_ != 0; }

  // Returns the bytes that are inside quotes. `breaks` are those that may end a cell.
  HWY_INLINE Bits cover(std::uint32_t at, Bits quotes, Bits breaks, Bits line_ends) {
    // Parity is right unless it takes a quote in mid-cell, or after blanks, for an opening one.
    Bits inside = running_parity(quotes) ^ inside_;
    const Bits may_open = ((breaks | quotes) << 1) | closed_ | broke_;
    if (HWY_UNLIKELY((quotes & inside & ~may_open) != 0)) {
      quotes = without_strays(at, quotes);
      inside = running_parity(quotes) ^ inside_;
    }
    const Bits closing = quotes & ~inside;
    runs_on_ |= ((closing << 1) | closed_) & ~(breaks | quotes);
    spans_lines_ |= line_ends & inside;
    closed_ = closing >> 63;
    inside_ = 0 - (inside >> 63);
    pass(breaks);
    return inside;
  }

  // Instead of cover(), for the blocks before the first quote.
  HWY_INLINE void pass(Bits breaks) { broke_ = breaks >> 63; }

 private:
  [[nodiscard]] bool starts_cell(std::uint32_t at) const {
    return at == begin_ || text_[at - 1] == delimiter_ || ends_row(row_ends_, text_[at - 1]);
  }

  [[nodiscard]] bool opens_cell(std::uint32_t at) const {
    for (; !starts_cell(at); --at) {
      if (!is_blank(text_[at - 1])) return false;
      if (splits_at_blanks_) break;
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
  RowEnds row_ends_;
  bool splits_at_blanks_;
  Bits inside_ = 0;  // all ones if the last block ended inside quotes
  Bits closed_ = 0;  // 1 if it ended with a closing quote
  Bits broke_ = 1;   // 1 if it ended with a break
  Bits runs_on_ = 0;
  Bits spans_lines_ = 0;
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

template <bool Blanks>
class BlockScanner {
 public:
  BlockScanner(const Dialect& dialect, const ScanRange& range)
      : text_(range.text),
        row_ends_(dialect.row_ends),
        feed_(terminator(row_ends_)),
        delimiter_(dialect.separator()),
        quote_(dialect.quote),
        quotes_(dialect, range) {}

  [[nodiscard]] const Quotes& quotes() const { return quotes_; }

  // Unless the block is `NearEnd`, kLookAhead bytes of text must follow its start.
  template <bool NearEnd>
  HWY_INLINE Found scan(std::uint32_t at) {
    const char* block = text_.data() + at;
    const std::size_t left = NearEnd ? text_.size() - at : kLookAhead;
    if (!NearEnd) __builtin_prefetch(block + kLookAhead);
    const Bits valid = left >= kBlock ? ~Bits{0} : (Bits{1} << left) - 1;

    const Bits feeds = bytes_equal(block, feed_) & valid;
    Bits delimiters = bytes_equal(block, delimiter_) & valid;
    if (Blanks) delimiters |= bytes_equal(block, '\t') & valid;
    Bits breaks = delimiters | feeds;
    Bits row_ends = feeds;

    // Once a batch has had a quote or a CR, a branch on the next would often be mispredicted.
    if (is_plain_ && has_either(block, '\r', quote_ == 0 ? '\r' : quote_)) is_plain_ = false;
    if (is_plain_) {
      quotes_.pass(breaks);
    } else {
      const Bits all_returns = bytes_equal(block, '\r') & valid;
      Bits returns = 0;
      seen_returns_ |= all_returns;
      if (seen_returns_ != 0) {
        const char next = left > kBlock ? block[kBlock] : ' ';
        const Bits last_returns = all_returns & ((feeds >> 1) | (Bits{next == '\n'} << 63));
        const bool pair_follows =
            left > kBlock + 1 && load<std::uint16_t>(block + kBlock) == 0x0A0D;
        const Bits before_feed = last_returns | (last_returns >> 1) | (Bits{pair_follows} << 63);
        returns = all_returns & ((before_feed & paired_returns_) | lone_returns_);
        breaks |= returns;
        row_ends |= returns & ~before_feed;
      }
      const Bits quotes = quote_ == 0 ? 0 : bytes_equal(block, quote_) & valid;
      const Bits inside = quotes_.cover(at, quotes, breaks, feeds | returns);
      delimiters &= ~inside;
      row_ends &= ~inside;
    }
    if (Blanks) {
      const bool word_follows =
          left > kBlock && scanning::starts_word(row_ends_, text_, at + kBlock);
      delimiters = gaps_.last_blanks(delimiters, ~breaks & valid, word_follows, row_ends);
    }
    return {delimiters | row_ends, row_ends};
  }

 private:
  std::string_view text_;
  RowEnds row_ends_;
  char feed_;
  char delimiter_;
  char quote_;
  // All ones if a CR before LF, or any CR, belongs to a line end.
  Bits paired_returns_ = row_ends_ == RowEnds::kNul ? 0 : ~Bits{0};
  Bits lone_returns_ = row_ends_ == RowEnds::kAny ? ~Bits{0} : 0;
  bool is_plain_ = true;
  Bits seen_returns_ = 0;
  Quotes quotes_;
  WordGaps gaps_;
};

// Finding and writing are separate loops, because each is a long chain of dependent steps, and the
// CPU overlaps several short ones better.
template <bool Blanks>
void scan_blocks(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  BlockScanner<Blanks> scanner(dialect, range);
  const auto size = static_cast<std::uint32_t>(range.text.size());
  std::array<Found, kStride / kBlock> found;
  for (std::uint32_t at = range.begin; at < size; at += kStride) {
    std::uint32_t count = 0;
    if (size - at >= kStride + kLookAhead) {
      for (; count < found.size(); ++count) {
        found[count] = scanner.template scan<false>(at + count * kBlock);
      }
    } else {
      for (; count < found.size() && at + count * kBlock < size; ++count) {
        found[count] = scanner.template scan<true>(at + count * kBlock);
      }
    }
    write_found({found.data(), count}, at, (at - range.begin) / kBlock, batch);
    const std::size_t max_marks = batch.size() == 0 ? kMaxColumns : range.max_marks;
    if (batch.size() >= range.max_rows || batch.end() >= range.stop ||
        batch.marks.size() > max_marks) {
      break;
    }
  }
  batch.odd_quotes = scanner.quotes().odd();
  batch.quotes_run_on = scanner.quotes().run_on();
}

}  // namespace

void scan_kernel(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  if (dialect.splits_at_blanks) {
    scan_blocks<true>(dialect, range, batch);
  } else {
    scan_blocks<false>(dialect, range, batch);
  }
}

}  // namespace rowsort::format::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::format {

void scan(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  assert(is_padded(range.text));
  if (dialect.escape != 0) return scan_plainly(dialect, range, batch);
  scanning::start(range, batch);
  ROWSORT_DISPATCH(scan_kernel)(dialect, range, batch);
  // Among words a quote ends with its line, which the kernel does not know.
  if (dialect.splits_at_blanks && batch.odd_quotes) return scan_plainly(dialect, range, batch);
  scanning::finish(dialect, range, batch);
}

}  // namespace rowsort::format
#endif
