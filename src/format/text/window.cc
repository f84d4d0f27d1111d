#include "format/text/window.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "base/tuning.h"
#include "format/text/quoting.h"

namespace rowsort::format {
namespace {

constexpr std::string_view kNoQuotes =
    "Use --quote none if quotes are ordinary characters in this table";

}  // namespace

void Window::load(const Extent& extent, std::uint64_t size, std::string_view line_end,
                  RowEnds ends) {
  row_ends_ = ends;
  extent_ = extent;
  // One byte more shows whether a CR at the end may be part of a longer line end.
  const std::uint64_t loaded = std::min(size + 1, extent.size());
  reaches_end_ = loaded == extent.size();
  if (loaded + line_end.size() > text_.capacity()) text_.release();
  text_.reserve(loaded + line_end.size());
  text_.resize(loaded);
  extent.input->read_at(extent.begin, {text_.data(), loaded});
  if (loaded == 0) return;
  if (reaches_end_) {
    if (!ends_row(ends, text_.back())) text_.append(line_end);
  } else {
    const std::string_view text(text_.data(), size);
    text_.resize(is_line_end(text_[size]) ? without_returns(text).size() : size);
  }
}

std::string Window::locate(std::uint32_t index) const {
  return format::locate(input(), offset(index), row_ends_);
}

void Window::scan(const Dialect& dialect, const ScanRange& range, RowBatch& batch) const {
  format::scan(dialect, range, batch);
  if (dialect.quote_is_tentative && has_ill_formed_quotes(dialect, batch)) throw Misread{kNoQuotes};
  if (batch.too_wide && batch.size() == 0) {
    throw TooWide(
        kLimit,
        fmt::format("{}: this row has more than {} columns, which is the limit. Check --delimiter.",
                    locate(range.begin), with_commas(kMaxColumns)));
  }
}

void Window::refuse_row(const Dialect& dialect, std::uint32_t index,
                        std::uint64_t row_limit) const {
  const auto quote = find_open_quote(dialect, text().substr(index));
  if (quote && dialect.quote_is_tentative) throw Misread{kNoQuotes};
  const std::string place = locate(index + static_cast<std::uint32_t>(quote.value_or(0)));
  if (quote && reaches_end_) {
    throw BadRow(kInput, place +
                             ": the quote that opens here is never closed. Close it, or use "
                             "--quote none if quotes are ordinary characters in this table.");
  }
  if (quote) {
    throw BadRow(kLimit, place + ": the quote that opens here is not closed within " +
                             row_limit_advice(row_limit) +
                             " If quotes are ordinary characters in this table, use --quote none.");
  }
  if (reaches_end_) {
    throw BadRow(kInput, place + ": the last row ends with the escape character. Check --escape.");
  }
  throw BadRow(kLimit, place + ": this row is longer than " + row_limit_advice(row_limit));
}

std::string row_limit_advice(std::uint64_t row_limit) {
  if (row_limit >= kMaxRowBytes) return byte_size(row_limit) + ", the limit for one row.";
  return fmt::format("{}, the limit for one row: an eighth of --memory, up to {}.",
                     byte_size(row_limit), byte_size(kMaxRowBytes));
}

std::uint64_t line_at(const io::Input& input, std::uint64_t offset, RowEnds ends) {
  constexpr std::uint64_t kBlock = 128 * kKiB;
  auto [at, line] = input.line_before(offset);
  // The two bytes before the block come first.
  Bytes text(std::min(kBlock, offset - at) + 2);
  text[0] = text[1] = ' ';
  for (; at < offset; at += kBlock) {
    const std::size_t size = std::min(kBlock, offset - at);
    const char* const bytes = text.data() + 2;
    input.read_at(at, {text.data() + 2, size});
    if (ends != RowEnds::kAny) {
      line += static_cast<std::uint64_t>(std::count(bytes, bytes + size, terminator(ends)));
      continue;
    }
    std::int32_t count = 0;
    for (const char* c = bytes; c < bytes + size; ++c) {
      const int returns = int{c[-1] == '\r'} + (int{c[-1] == '\r'} & int{c[-2] == '\r'});
      count += int{*c == '\r'} + int{*c == '\n'} * (1 - returns);
    }
    line += count;
    std::copy_n(bytes + size - 2, 2, text.data());
  }
  return line;
}

std::string locate(const io::Input& input, std::uint64_t offset, RowEnds ends) {
  return input.name() + ":" + std::to_string(line_at(input, offset, ends));
}

Extent after_bom(const io::Input& input) {
  return {&input, read_some(input, 0, 3) == kUtf8Bom ? 3U : 0U, input.size()};
}

std::optional<char> copy_bytes(const Extent& bytes, io::Output& output) {
  std::optional<char> last;
  for_each_block(bytes, [&](std::string_view block, std::uint64_t /*offset*/) {
    output.write(block);
    if (!block.empty()) last = block.back();
  });
  return last;
}

std::string read_some(const io::Input& input, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(std::min(size, input.size() - offset), '\0');
  input.read_at(offset, bytes);
  return bytes;
}

}  // namespace rowsort::format
