#include "io/input/line_limit.h"

#include <algorithm>
#include <cstring>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::io {

std::size_t LimitedStream::read(std::span<char> into) {
  if (is_past_limit()) return 0;
  const std::size_t size = stream_.read(into);
  allow_for_format({into.data(), size});
  if (has_footer_ || leeway_.is_unlimited) return size;
  std::span<char> line = into.first(size);
  for (const char end : ends_) {
    if (auto* last = static_cast<char*>(memrchr(line.data(), end, line.size()))) {
      line = {last + 1, into.data() + size};
      line_bytes_ = 0;
    }
  }
  line_bytes_ += line.size();
  return size;
}

bool LimitedStream::is_past_limit() const {
  constexpr std::uint64_t kByteOrderMark = 3;
  return line_bytes_ > kByteOrderMark && line_bytes_ - kByteOrderMark > limit_.bytes;
}

void LimitedStream::allow_for_format(std::string_view text) {
  constexpr std::size_t kStartBytes = 4 * kKiB;
  if (!limit_.leeway || text.empty()) return;
  if (start_.size() < kStartBytes) {
    start_ += text.substr(0, kStartBytes - start_.size());
    leeway_ = limit_.leeway(start_);
    ends_ = limit_.ends + std::string(leeway_.row_end == 0 ? 0 : 1, leeway_.row_end);
  }
  const char footer = leeway_.footer;
  for (std::size_t at = 0; footer != 0 && !has_footer_ && (at = text.find(footer, at)) != text.npos;
       ++at) {
    has_footer_ = is_line_end(at == 0 ? last_ : text[at - 1]);
  }
  last_ = text.back();
}

// The input's last line is the one that is too long.
void LimitedStream::check_end(const Input& input, Monitor& monitor) const {
  if (!is_past_limit()) return;
  char before = 0;
  Bytes block;
  const std::uint64_t end = input.size() - limit_.bytes;
  const LinePlace start = input.line_before(end);
  std::uint64_t line = start.line;
  for (std::uint64_t at = start.offset; at < end; at += block.size(), monitor.poll()) {
    block.resize(std::min(end - at, 256 * kKiB));
    input.read_at(at, block);
    for (const char c : block) {
      line += limit_.ends.find(c) != std::string::npos && (before != '\r' || c != '\n') ? 1 : 0;
      before = c;
    }
  }
  fail(kLimit, "{}:{}: this row is longer than {}", input.name(), line, limit_.advice);
}

}  // namespace rowsort::io
