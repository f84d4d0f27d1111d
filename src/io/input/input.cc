#include "io/input/input.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/fail.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "io/access.h"
#include "io/compression/compression.h"
#include "io/input/decoded_stream.h"
#include "io/input/opened_source.h"
#include "io/input/sniff.h"
#include "io/transcode.h"

namespace rowsort::io {
namespace {

class CallbackInput final : public Input {
 public:
  CallbackInput(std::string name, std::uint64_t size, Encoding encoding, ReadAt read)
      : Input(std::move(name), size, std::move(encoding)), read_(std::move(read)) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override { read_(offset, into); }

 private:
  ReadAt read_;
};

// Reads a stream until a line passes the limit.
class LimitedStream {
 public:
  LimitedStream(DecodedStream& stream, const LineLimit& limit, std::function<void()> before_read)
      : stream_(stream), limit_(limit), before_read_(std::move(before_read)), ends_(limit.ends) {}

  std::size_t read(std::span<char> into) {
    if (is_past_limit()) return 0;
    before_read_();
    const std::size_t size = stream_.read(into);
    allow_for_format({into.data(), size});
    if (has_footer_) return size;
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

  [[nodiscard]] bool is_past_limit() const {
    constexpr std::uint64_t kByteOrderMark = 3;
    return line_bytes_ > kByteOrderMark && line_bytes_ - kByteOrderMark > limit_.bytes;
  }
  [[nodiscard]] bool is_plain() const { return stream_.is_plain(); }

 private:
  void allow_for_format(std::string_view text) {
    constexpr std::size_t kStartBytes = 4 * kKiB;
    if (!limit_.leeway || text.empty()) return;
    if (start_.size() < kStartBytes) {
      start_ += text.substr(0, kStartBytes - start_.size());
      const LineLimit::Leeway leeway = limit_.leeway(start_);
      ends_ = limit_.ends + std::string(leeway.row_end == 0 ? 0 : 1, leeway.row_end);
      footer_ = leeway.footer;
    }
    for (std::size_t at = 0;
         footer_ != 0 && !has_footer_ && (at = text.find(footer_, at)) != text.npos; ++at) {
      has_footer_ = is_line_end(at == 0 ? last_ : text[at - 1]);
    }
    last_ = text.back();
  }

  DecodedStream& stream_;
  const LineLimit& limit_;
  std::function<void()> before_read_;
  std::string ends_;
  std::string start_;
  char footer_ = 0;
  bool has_footer_ = false;
  char last_ = 0;
  std::uint64_t line_bytes_ = 0;
};

// The input's last line is the one that is too long.
[[noreturn]] void refuse_last_line(const Input& input, const LineLimit& limit, Monitor& monitor) {
  char before = 0;
  Bytes block;
  const std::uint64_t end = input.size() - limit.bytes;
  const LinePlace start = input.line_before(end);
  std::uint64_t line = start.line;
  for (std::uint64_t at = start.offset; at < end; at += block.size(), monitor.poll()) {
    block.resize(std::min(end - at, 256 * kKiB));
    input.read_at(at, block);
    for (const char c : block) {
      line += limit.ends.find(c) != std::string::npos && (before != '\r' || c != '\n') ? 1 : 0;
      before = c;
    }
  }
  fail(kLimit, "{}:{}: this row is longer than {}", input.name(), line, limit.advice);
}

// Detection and sampling make many small reads, which would be much of a small table's time.
std::unique_ptr<Input> held_if_small(std::unique_ptr<Input> input) {
  if (input->size() > 128 * kKiB) return input;
  auto bytes = std::make_shared<std::string>(input->size(), '\0');
  input->read_at(0, *bytes);
  return make_input(input->name(), input->size(), input->encoding(),
                    [bytes](std::uint64_t offset, std::span<char> into) {
                      bytes->copy(into.data(), into.size(), offset);
                    });
}

// Returns whether the stream has ended.
bool fill_spool_memory(LimitedStream& stream, Spool& spool, Monitor& monitor) {
  for (std::span<char> room; !(room = spool.room()).empty(); monitor.poll()) {
    const std::size_t size = stream.read(room.first(std::min<std::size_t>(room.size(), kMiB)));
    if (size == 0) return true;
    spool.extend(size);
  }
  return false;
}

void copy_to_spool(LimitedStream& stream, Spool& spool, unsigned threads, Monitor& monitor) {
  // Decoding is slow enough that a second thread gains by taking the copy and the page faults.
  // Otherwise the bytes go straight into the spool's memory, while it lasts.
  if ((threads == 1 || stream.is_plain()) && fill_spool_memory(stream, spool, monitor)) return;
  constexpr std::size_t kBlock = 256 * kKiB;
  std::array<Bytes, 2> blocks;  // one is filled while the other is appended
  ThreadPool pool;
  Task appending;
  for (std::size_t turn = 0;; ++turn) {
    Bytes& block = blocks[turn % 2];
    block.resize(kBlock);
    std::size_t filled = 0;
    for (std::size_t size = 1; size > 0 && filled < kBlock; filled += size, monitor.poll()) {
      size = stream.read(std::span(block).subspan(filled));
    }
    appending.wait();
    if (filled < kBlock) return spool.append({block.data(), filled});
    appending = pool.submit([&](unsigned /*thread*/) { spool.append(block.view()); });
    if (pool.grow(threads > 1 ? 1 : 0) == 0) appending.wait();
  }
}

}  // namespace

Inputs open_inputs(std::span<const Source> sources, const std::string& encoding, unsigned threads,
                   Spool& spool, Monitor& monitor, const LineLimit& limit, Escapes escapes,
                   const Arrival& arrival) {
  if (!encoding.empty()) named_encoding(encoding);  // a wrong name should not wait for a pipe
  const auto pool = std::make_shared<FilePool>();
  Inputs inputs;
  for (const Source& source : sources) {
    monitor.poll();
    const std::string name = printable(Access::name(source));
    OpenedSource opened(source, monitor);
    if (const auto found = opened.plain_encoding(encoding)) {
      auto input = opened.in_place(pool, *found);
      inputs.push_back(sources.size() == 1 ? held_if_small(std::move(input)) : std::move(input));
      continue;
    }
    const bool packed = compression_of_content(opened.head()) != nullptr;
    monitor.begin(packed ? "decompressing" : "loading", opened.size().value_or(0));
    DecodedStream stream(opened.reader(), name, encoding, threads, escapes);
    const std::uint64_t begin = spool.size();
    LimitedStream limited(stream, limit, [&] {
      if (arrival.growth) arrival.growth(spooled_input(name, spool, begin, stream.encoding()));
    });
    copy_to_spool(limited, spool, threads, monitor);
    inputs.push_back(spooled_input(name, spool, begin, stream.encoding()));
    if (limited.is_past_limit()) refuse_last_line(*inputs.back(), limit, monitor);
  }
  return inputs;
}

std::unique_ptr<Input> open_start(const Source& source, const std::string& encoding,
                                  std::size_t size) {
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  OpenedSource opened(source, monitor);
  std::string name = printable(Access::name(source));
  DecodedStream stream(opened.reader(), name, encoding, 1, Escapes::kKeep);
  auto bytes = std::make_shared<Bytes>(size);
  std::span<char> rest = *bytes;
  for (std::size_t got = 0; !rest.empty() && (got = stream.read(rest)) > 0;) {
    rest = rest.subspan(got);
  }
  return make_input(std::move(name), size - rest.size(), stream.encoding(),
                    [bytes](std::uint64_t offset, std::span<char> into) {
                      bytes->view().copy(into.data(), into.size(), offset);
                    });
}

std::unique_ptr<Input> spooled_input(std::string name, const Spool& spool, std::uint64_t begin,
                                     Encoding encoding) {
  return make_input(std::move(name), spool.size() - begin, std::move(encoding),
                    [&spool, begin](std::uint64_t offset, std::span<char> into) {
                      spool.read_at(begin + offset, into);
                    });
}

std::unique_ptr<Input> viewed_input(std::string name, std::string_view bytes, Encoding encoding) {
  return make_input(std::move(name), bytes.size(), std::move(encoding),
                    [bytes](std::uint64_t offset, std::span<char> into) {
                      bytes.copy(into.data(), into.size(), offset);
                    });
}

std::unique_ptr<Input> make_input(std::string name, std::uint64_t size, Encoding encoding,
                                  ReadAt read_at) {
  return std::make_unique<CallbackInput>(std::move(name), size, std::move(encoding),
                                         std::move(read_at));
}

}  // namespace rowsort::io
