#include "io/input/loader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "io/compression/compression.h"
#include "io/input/opened_source.h"
#include "io/input/sniff.h"

namespace rowsort::io {
namespace {

// Reads a stream until a line passes the limit.
class LimitedStream {
 public:
  LimitedStream(Reader& stream, const LineLimit& limit)
      : stream_(stream), limit_(limit), ends_(limit.ends) {}

  std::size_t read(std::span<char> into) {
    if (is_past_limit()) return 0;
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

  Reader& stream_;
  const LineLimit& limit_;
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
  Bytes bytes(input->size());
  input->read_at(0, bytes);
  return held_input(input->name(), std::move(bytes), input->encoding());
}

}  // namespace

Decoded decode(Reader raw, const std::string& name, const Decoding& decoding) {
  Decoded decoded{std::move(raw)};
  Reader& bytes = decoded.bytes;
  const auto head = [&] { return bytes.peek(kHeadSize).substr(0, kHeadSize); };
  const Compression* compression = compression_of_content(head());
  if (compression != nullptr)
    bytes = decompress(std::move(bytes), *compression, name, decoding.threads);
  decoded.encoding = sniff(head(), decoding.encoding, name);
  if (decoded.encoding.is_transcoded()) {
    bytes = decode_input(std::move(bytes), decoded.encoding, name, decoding.escapes);
  }
  decoded.is_plain = compression == nullptr && !decoded.encoding.is_transcoded();
  return decoded;
}

// Copies one source to the spool.
class Loader::Spooling {
 public:
  Spooling(const std::shared_ptr<OpenedSource>& opened, Loader& loader)
      : loader_(loader),
        name_(opened->name()),
        stream_(decode(reader_of(opened), name_, loader.decoding_)),
        limited_(stream_.bytes, loader.decoding_.limit),
        begin_(loader.spool_.size()) {}

  bool copy_more() {
    loader_.monitor_.poll();
    Spool& spool = loader_.spool_;
    // Decoding is slow enough that a second thread gains by taking the copy and the page faults.
    // Otherwise the bytes go straight into the spool's memory, while it lasts.
    const bool is_direct = turns_ == 0 && (loader_.decoding_.threads == 1 || stream_.is_plain);
    const std::span<char> room = is_direct ? spool.room() : std::span<char>();
    if (room.empty()) return copy_block();
    const std::size_t size = limited_.read(room.first(std::min<std::size_t>(room.size(), kMiB)));
    spool.extend(size);
    return size > 0;
  }

  [[nodiscard]] std::unique_ptr<Input> so_far() const {
    return spooled_input(name_, loader_.spool_, begin_, stream_.encoding);
  }

  [[nodiscard]] bool is_past_limit() const { return limited_.is_past_limit(); }

 private:
  bool copy_block() {
    constexpr std::size_t kBlock = 256 * kKiB;
    Bytes& block = blocks_[turns_++ % 2];
    block.resize(kBlock);
    const std::size_t filled = read_all(limited_, block);
    block.resize(filled);
    appending_.wait();
    appending_ = pool_.submit([&](unsigned /*thread*/) { loader_.spool_.append(block.view()); });
    if (filled < kBlock || pool_.grow(loader_.decoding_.threads > 1 ? 1 : 0) == 0)
      appending_.wait();
    return filled == kBlock;
  }

  Loader& loader_;
  std::string name_;
  Decoded stream_;
  LimitedStream limited_;
  std::uint64_t begin_;
  std::array<Bytes, 2> blocks_;  // one is filled while the other is appended
  std::size_t turns_ = 0;
  ThreadPool pool_;
  Task appending_;
};

Loader::Loader(Decoding decoding, Spool& spool, Monitor& monitor)
    : decoding_(std::move(decoding)),
      spool_(spool),
      monitor_(monitor),
      files_(std::make_shared<FilePool>()) {
  // A wrong name should not wait for a pipe.
  if (!decoding_.encoding.empty()) named_encoding(decoding_.encoding);
}

Loader::~Loader() = default;

void Loader::open(const Source& source) {
  monitor_.poll();
  const auto opened = std::make_shared<OpenedSource>(source, monitor_);
  if (const auto found = opened->plain_encoding(decoding_.encoding)) {
    in_place_ = opened->in_place(files_, *found);
    return;
  }
  const bool packed = compression_of_content(opened->head()) != nullptr;
  monitor_.begin(packed ? "decompressing" : "loading", opened->size().value_or(0));
  spooling_ = std::make_unique<Spooling>(opened, *this);
}

bool Loader::load_more() { return spooling_ && spooling_->copy_more(); }

std::unique_ptr<Input> Loader::so_far() const { return spooling_->so_far(); }

std::unique_ptr<Input> Loader::finish(bool is_alone) {
  const auto spooling = std::move(spooling_);
  if (!spooling) return is_alone ? held_if_small(std::move(in_place_)) : std::move(in_place_);
  auto input = spooling->so_far();
  if (spooling->is_past_limit()) refuse_last_line(*input, decoding_.limit, monitor_);
  return input;
}

Inputs open_inputs(std::span<const Source> sources, Decoding decoding, Spool& spool,
                   Monitor& monitor) {
  Loader loader(std::move(decoding), spool, monitor);
  Inputs inputs;
  for (const Source& source : sources) {
    for (loader.open(source); loader.load_more();) continue;
    inputs.push_back(loader.finish(sources.size() == 1));
  }
  return inputs;
}

std::unique_ptr<Input> open_start(const Source& source, const std::string& encoding,
                                  std::size_t size) {
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  const auto opened = std::make_shared<OpenedSource>(source, monitor);
  Decoded stream = decode(reader_of(opened), opened->name(), {encoding});
  Bytes bytes(size);
  bytes.resize(read_all(stream.bytes, bytes));
  return held_input(opened->name(), std::move(bytes), stream.encoding);
}

}  // namespace rowsort::io
