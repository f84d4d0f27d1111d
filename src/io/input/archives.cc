#include "io/input/archives.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "base/worker_group.h"
#include "io/compression/compression.h"

namespace rowsort::io {
namespace {

// What the threads share.
struct Unpacking {
  std::span<const PackedInput> archives;
  const Decoding& decoding;
  Spool& spool;
  Monitor& monitor;
  Inputs& inputs;
  unsigned threads;

  WorkerGroup workers{};
  std::atomic<std::uint64_t> steps = 0;
  std::atomic<std::uint64_t> ended = 0;
  // After a fault, only the archives before it go on, since one of those may have a fault too.
  std::atomic<std::uint64_t> wanted = archives.size();
  std::mutex mutex{};
  std::exception_ptr fault{};

  // Within a handler.
  void stop_from(std::uint64_t archive) {
    const std::lock_guard lock(mutex);
    if (archive >= wanted) return;
    wanted = archive;
    fault = std::current_exception();
  }

  // What a callback throws stops them all.
  void report(std::size_t packed_bytes) {
    try {
      if (wanted > 0) monitor.advance(packed_bytes);
    } catch (...) {
      stop_from(0);
    }
  }
};

class Unpacker final : public Worker {
 public:
  explicit Unpacker(Unpacking& all) : all_(all), filler_(all.spool, all.threads) {}

  bool claim(std::uint64_t ticket) override { return ticket < all_.wanted; }

  void work(std::uint64_t ticket) override {
    try {
      unpack(ticket);
    } catch (...) {
      all_.stop_from(ticket);
    }
    ++all_.ended;
    all_.workers.wake();
  }

  // Only the calling thread can run the callbacks, so it follows the others' steps to their end.
  void leave(std::uint64_t tickets) override {
    while (all_.monitor.is_on_this_thread() && all_.ended < tickets) {
      const std::uint64_t seen = all_.steps;
      all_.workers.await([&] { return all_.steps != seen || all_.ended == tickets; });
      all_.report(0);
    }
  }

 private:
  struct Unwanted {};

  void step(std::uint64_t ticket, std::size_t packed_bytes) {
    all_.report(packed_bytes);
    if (ticket >= all_.wanted) throw Unwanted();
    ++all_.steps;
    all_.workers.wake();
  }

  void unpack(std::uint64_t ticket) {
    const PackedInput& archive = all_.archives[ticket];
    const std::string& name = archive.packed->name();
    Decoded stream =
        decode(archive.reader([&](std::size_t size) { step(ticket, size); }), name, all_.decoding);
    LimitedStream limited(stream.bytes, all_.decoding.limit);
    const Spool::Filler::Read read = [&](std::span<char> into) { return read_all(limited, into); };
    std::vector<Spool::Range> ranges;
    for (Spool::Range added; (added = filler_.add(read)).size > 0; step(ticket, 0)) {
      if (!ranges.empty() && ranges.back().begin + ranges.back().size == added.begin) {
        ranges.back().size += added.size;
      } else {
        ranges.push_back(added);
      }
    }
    auto input = scattered_input(name, all_.spool, ranges, stream.encoding);
    limited.check_end(*input, all_.monitor);
    all_.inputs[archive.place] = std::move(input);
  }

  Unpacking& all_;
  Spool::Filler filler_;
};

}  // namespace

Reader PackedInput::reader(std::function<void(std::size_t)> count) const {
  return Reader(
      [read = read_in_order(packed, nullptr), counted = std::move(count)](std::span<char> into) {
        const std::size_t size = read(into);
        counted(size);
        return size;
      });
}

std::optional<std::uint64_t> memory_beside_others(const OpenedSource& source,
                                                  const Decoding& decoding) {
  constexpr std::uint64_t kBesideDecoder = 768 * kKiB;  // a thread's stack and buffers
  if (decoding.threads == 1 || !source.size()) return std::nullopt;
  const Compression* compression = compression_of_content(source.head());
  if (compression == nullptr) return std::nullopt;
  const DecoderNeeds needs = compression->needs(source.head());
  const bool fits = needs.memory <= left_after(decoding.spare_memory, kBesideDecoder);
  if (!fits || *source.size() / decoding.threads > needs.bytes_per_thread) return std::nullopt;
  return needs.memory + kBesideDecoder;
}

std::uint64_t unpack_side_by_side(std::span<const PackedInput> archives, Decoding decoding,
                                  Spool& spool, Monitor& monitor, Inputs& inputs) {
  const std::uint64_t each = std::ranges::max(archives, {}, &PackedInput::memory).memory;
  const auto threads = static_cast<unsigned>(std::min<std::uint64_t>(
      {std::exchange(decoding.threads, 1), archives.size(), 1 + decoding.spare_memory / each}));
  Unpacking all{archives, decoding, spool, monitor, inputs, threads};
  all.workers.run(threads, [&] { return std::make_unique<Unpacker>(all); });
  if (all.fault) std::rethrow_exception(all.fault);
  return (threads - 1) * each;
}

}  // namespace rowsort::io
