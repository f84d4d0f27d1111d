#include "io/input/stream_input.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "base/fail.h"
#include "base/text.h"
#include "io/input/opened_source.h"

namespace rowsort::io {
namespace {

// After the last line end; or 0. CRs at the very end may be part of one.
std::size_t end_of_lines(std::string_view text, std::string_view ends) {
  for (const char end : ends) {
    const std::size_t size =
        left_after(text.size(), end == '\r' ? 1 + int{text.ends_with("\r\r")} : 0);
    if (const auto* last = static_cast<const char*>(memrchr(text.data(), end, size))) {
      return static_cast<std::size_t>(last - text.data()) + 1;
    }
  }
  return 0;
}

}  // namespace

StreamInput::StreamInput(std::string name, Decoded stream, Decode again,
                         std::shared_ptr<LastUsed> last_used, std::string line_ends)
    : Input(std::move(name), 0, std::move(stream.encoding)),
      stream_(std::move(stream.bytes)),
      again_(std::move(again)),
      last_used_(std::move(last_used)),
      line_ends_(std::move(line_ends)) {
  window_.reserve(0);
}

void StreamInput::wake() const {
  if (!takes_turns()) return;
  const StreamInput* const other = std::exchange(last_used_->stream, this);
  if (other != nullptr && other != this && !other->has_gaps()) {
    other->stream_.reset();
    other->window_.release();
    other->is_asleep_ = true;
  }
  if (!is_asleep_) return;
  stream_ = again_().bytes;
  window_.resize(arrived_);
  if (read_all(*stream_, window_) < arrived_) {
    fail(kInput, "{}: it changed while it was being read.", name());
  }
  if (has_ended_) stream_.reset();
  is_asleep_ = false;
}

void StreamInput::read_at(std::uint64_t offset, std::span<char> into) const {
  if (offset + into.size() > arrived_) throw NotArrived();
  if (into.empty()) return;
  if (offset < first_.offset && offset < top_.size()) {
    const std::size_t size = top_.copy(into.data(), into.size(), offset);
    if (size == into.size()) return;
    into = into.subspan(size);
    offset += size;
  }
  if (offset < first_.offset) fail(kInput, "{}: its earlier rows cannot be read again.", name());
  wake();
  from(offset).copy(into.data(), into.size());
}

LinePlace StreamInput::line_before(std::uint64_t offset) const {
  if (offset >= first_.offset) return first_;
  if (offset <= top_.size()) return {};
  const auto noted = noted_.lower_bound(offset);
  assert(noted != noted_.end() && noted->first == offset);
  return {offset, noted == noted_.end() ? first_.line : noted->second};
}

void StreamInput::fetch(std::size_t least, std::size_t most) {
  if (failure_) std::rethrow_exception(failure_);
  wake();
  char* const begin = window_.room(most);
  std::size_t size = 0;
  try {
    while (!has_ended_ && size < least) {
      const std::size_t more = stream_->read({begin + size, most - size});
      has_ended_ = more == 0;
      size += more;
    }
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
  window_.end_at(begin + size);
  arrived_ += size;
  if (has_ended_) stream_.reset();
}

void StreamInput::receive(std::size_t least, std::size_t most) {
  fetch(may_wait() ? least : most, most);
  const std::uint64_t known = std::max(size(), first_.offset);
  resize(has_ended_ ? arrived_ : known + end_of_lines(from(known), line_ends_));
}

void StreamInput::receive_start(std::uint64_t lines, std::uint64_t bytes,
                                std::uint64_t line_limit) {
  std::uint64_t end = 0;
  std::uint64_t end_outside_quotes = 0;
  bool is_quoted = false;
  for (std::uint64_t at = 0; lines > 0 && at < (end > 0 ? bytes : line_limit); ++at) {
    while (at + 1 >= arrived_ && !has_ended_) fetch(1, std::min(bytes, 64 * kKiB));
    if (at + 1 >= arrived_) return resize(arrived_);
    if (at == 0) wake();
    const char c = window_[at];
    is_quoted = is_quoted != (c == '"');
    if (c > '\r' || line_ends_.find(c) == std::string::npos) continue;
    if (c == '\r' && is_line_end(window_[at + 1])) continue;
    --lines;
    end = at + 1;
    if (!is_quoted) end_outside_quotes = end;
  }
  // A quoted cell that is cut in two would mislead detection.
  if (2 * end_outside_quotes > end) end = end_outside_quotes;
  resize(has_ended_ || end == 0 ? arrived_ : end);
}

void StreamInput::drop(std::uint64_t top, LinePlace first) {
  wake();
  if (!has_gaps()) top_ = from(0).substr(0, top);
  first_ = first;
  // Each byte is moved a few times at most.
  const std::string_view kept = from(first.offset);
  if (window_.size() < 2 * kept.size()) return;
  window_begin_ = first.offset;
  if (has_ended_ || window_.capacity() > 512 * kKiB + 4 * kept.size()) {
    Bytes smaller;
    smaller.append(kept);
    window_ = std::move(smaller);
  } else {
    window_.end_at(std::ranges::copy(kept, window_.data()).out);
  }
}

Inputs open_streams(std::span<const Source> sources, const std::string& encoding, Monitor& monitor,
                    const LineLimit& limit, bool one_by_one) {
  constexpr std::size_t kFewInputs = 64;
  if (!encoding.empty()) named_encoding(encoding);  // a wrong name should not wait for a pipe
  const auto pool = std::make_shared<FilePool>();
  const auto last_used =
      one_by_one || sources.size() > kFewInputs ? std::make_shared<LastUsed>() : nullptr;
  Inputs inputs;
  for (const Source& source : sources) {
    monitor.poll();
    const auto opened = std::make_shared<OpenedSource>(source, monitor);
    if (const auto found = opened->plain_encoding(encoding)) {
      inputs.push_back(opened->in_place(pool, *found));
      continue;
    }
    StreamInput::Decode again;
    if (opened->size()) {
      again = [raw = std::shared_ptr(opened->in_place(pool, {})), encoding, &monitor] {
        return decode(Reader(read_in_order(raw, &monitor)), raw->name(), {encoding});
      };
    }
    Decoded stream = again ? again() : decode(reader_of(opened), opened->name(), {encoding});
    auto input = std::make_unique<StreamInput>(opened->name(), std::move(stream), std::move(again),
                                               last_used, limit.ends);
    const std::uint64_t share = StreamInput::kStartBytes / (inputs.empty() ? 1 : sources.size());
    input->receive_start(StreamInput::kStartLines, std::max(share, 16 * kKiB), limit.bytes);
    inputs.push_back(std::move(input));
  }
  return inputs;
}

}  // namespace rowsort::io
