#include "io/input/loader.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "base/cpu_time.h"
#include "base/thread_pool.h"
#include "base/worker_group.h"
#include "io/checks.h"
#include "io/compression/compression.h"
#include "io/input/archives.h"
#include "io/input/opened_source.h"
#include "io/input/sniff.h"
#include "rowsort/error.h"

namespace rowsort::io {
namespace {

std::optional<Encoding> binary_encoding(std::string_view head, const Decoding& decoding) {
  if (!decoding.takes_parquet || !starts_parquet(head)) return std::nullopt;
  return Encoding{Encoding::Form::kBinary, "Parquet"};
}

}  // namespace

std::unique_ptr<Input> copy_if_small(const Input& input) {
  if (input.size() > 128 * kKiB || !input.is_whole() || input.has_gaps()) return nullptr;
  Bytes bytes(input.size());
  input.read_at(0, bytes);
  return held_input(input.name(), std::move(bytes), input.encoding());
}

Decoded decode(Reader raw, const std::string& name, const Decoding& decoding) {
  Decoded decoded{std::move(raw)};
  Reader& bytes = decoded.bytes;
  const auto head = [&] { return bytes.peek(kHeadSize).substr(0, kHeadSize); };
  if (auto binary = binary_encoding(head(), decoding)) {
    decoded.encoding = std::move(*binary);
    return decoded;
  }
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
  Spooling(Reader raw, std::string name, Loader& loader)
      : loader_(loader),
        name_(std::move(name)),
        stream_(decode(std::move(raw), name_, loader.decoding_)),
        limit_(stream_.encoding.is_binary() ? LineLimit() : loader.decoding_.limit),
        limited_(stream_.bytes, limit_),
        begin_(loader.spool_.size()) {}

  bool copy_more() {
    const CountedAs unpacking(Activity::kUnpacking);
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

  [[nodiscard]] std::unique_ptr<Input> finish() const {
    auto input = so_far();
    limited_.check_end(*input, loader_.monitor_);
    return input;
  }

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
  LineLimit limit_;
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
  start(std::make_shared<OpenedSource>(source, monitor_));
}

std::optional<Encoding> Loader::encoding_in_place(const OpenedSource& opened) const {
  auto binary = opened.size() ? binary_encoding(opened.head(), decoding_) : std::nullopt;
  return binary ? std::move(binary) : opened.plain_encoding(decoding_.encoding);
}

void Loader::start(const std::shared_ptr<OpenedSource>& opened) {
  if (const auto found = encoding_in_place(*opened)) {
    in_place_ = opened->in_place(files_, *found);
    return;
  }
  const bool packed = compression_of_content(opened->head()) != nullptr;
  monitor_.begin(packed ? "decompressing" : "loading", opened->size().value_or(0));
  spooling_ = std::make_unique<Spooling>(reader_of(opened), opened->name(), *this);
}

bool Loader::load_more() { return spooling_ && spooling_->copy_more(); }

std::unique_ptr<Input> Loader::so_far() const { return spooling_->so_far(); }

std::unique_ptr<Input> Loader::finish(bool is_alone) {
  const auto spooling = std::move(spooling_);
  if (spooling) return spooling->finish();
  auto input = std::move(in_place_);
  auto copy = is_alone ? copy_if_small(*input) : nullptr;
  return std::move(copy ? copy : input);
}

std::unique_ptr<Input> Loader::load_rest(bool is_alone) {
  while (load_more()) continue;
  return finish(is_alone);
}

// Sets the inputs that are read where they lie. The others, and any that has a fault, are left for
// their turn. So are all if one is a pipe, whose writer may still be writing a later file.
void Loader::open_side_by_side(std::span<const Source> sources, Inputs& inputs) {
  constexpr std::size_t kFilesPerThread = 32;  // fewer take less time than starting one
  const auto threads = static_cast<unsigned>(std::min<std::size_t>(
      {decoding_.threads, sources.size() / kFilesPerThread, FilePool::kMaxOpen}));
  if (threads < 2) return;
  std::atomic<bool> has_stream = false;
  for_each_index(sources.size(), threads, [&](std::size_t place) {
    if (!can_be_read_again(sources[place])) has_stream = true;
  });
  if (has_stream) return;
  files_->keep_none_open();
  for_each_index(sources.size(), threads, [&](std::size_t place) {
    monitor_.poll();
    try {
      OpenedSource opened(sources[place], monitor_);
      if (auto found = encoding_in_place(opened)) inputs[place] = opened.in_place(files_, *found);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::kCancelled) throw;
    }
  });
}

Inputs Loader::load_all(std::span<const Source> sources) {
  Inputs inputs(sources.size());
  open_side_by_side(sources, inputs);
  std::vector<PackedInput> put_off;
  for (std::size_t place = 0; place < sources.size(); ++place) {
    if (inputs[place]) continue;
    // A fault in an archive should not wait for a pipe.
    if (!put_off.empty() && !can_be_read_again(sources[place])) {
      unpack(std::exchange(put_off, {}), inputs);
    }
    monitor_.poll();
    try {
      const auto opened = std::make_shared<OpenedSource>(sources[place], monitor_);
      if (const auto memory = memory_beside_others(*opened, decoding_);
          memory && sources.size() > 1) {
        put_off.push_back({place, opened->in_place(files_, {}), *memory});
      } else {
        start(opened);
        inputs[place] = load_rest(sources.size() == 1);
      }
    } catch (const Error& error) {
      spooling_.reset();
      // An earlier input may have a fault too.
      if (error.kind() != Error::Kind::kCancelled) unpack(std::move(put_off), inputs);
      throw;
    }
  }
  unpack(std::move(put_off), inputs);
  return inputs;
}

void Loader::unpack(std::vector<PackedInput> archives, Inputs& inputs) {
  if (archives.empty()) return;
  std::uint64_t bytes = 0;
  for (const PackedInput& archive : archives) bytes += archive.packed->size();
  monitor_.begin("decompressing", bytes);
  if (archives.size() > 1) {
    kept_bytes_ =
        std::max(kept_bytes_, unpack_side_by_side(archives, decoding_, spool_, monitor_, inputs));
    return;
  }
  const PackedInput& only = archives.front();
  spooling_ =
      std::make_unique<Spooling>(only.reader([this](std::size_t size) { monitor_.advance(size); }),
                                 only.packed->name(), *this);
  inputs[only.place] = load_rest(false);
}

Inputs open_inputs(std::span<const Source> sources, Decoding decoding, Spool& spool,
                   Monitor& monitor) {
  return Loader(std::move(decoding), spool, monitor).load_all(sources);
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
