#include <lzma.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "base/bytes.h"
#include "base/monitor.h"
#include "base/thread_pool.h"
#include "io/compression/codec.h"
#include "io/os/machine.h"

namespace rowsort::io {
namespace {

constexpr unsigned kMaxThreads = 8;
constexpr std::uint64_t kThreadBytes = 100 * kMiB;  // of address space; about 70 are used
constexpr std::uint32_t kPreset = 3;                // the highest that uses the fast match finder

// liblzma starts its threads as blocks come, and a refusal then ruins the stream. So it gets none
// unless there is room for them beside the caller's own, twice over.
lzma_mt threading(unsigned threads) {
  lzma_mt settings{};
  settings.threads = affordable_threads(std::clamp(threads, 1U, kMaxThreads), kThreadBytes);
  const unsigned room = 2 * settings.threads + threads;
  if (settings.threads > 0 && ThreadPool().grow(room) < room) settings.threads = 0;
  return settings;
}

lzma_ret start_decoder(lzma_stream* stream, [[maybe_unused]] unsigned threads) {
#if LZMA_VERSION >= 50040002
  // It has no timeout, since a call that moves nothing must mean that the input was cut.
  if (lzma_mt settings = threads > 1 ? threading(threads) : lzma_mt{}; settings.threads > 1) {
    settings.flags = LZMA_CONCATENATED;
    settings.memlimit_threading = 256 * kMiB;
    settings.memlimit_stop = UINT64_MAX;
    return lzma_stream_decoder_mt(stream, &settings);
  }
#endif
  return lzma_stream_decoder(stream, UINT64_MAX, LZMA_CONCATENATED);
}

// Threaded even for one thread, since the other encoder lays its blocks out differently.
lzma_ret start_encoder(lzma_stream* stream, unsigned threads) {
  lzma_mt settings = threading(threads);
  if (settings.threads == 0) return lzma_easy_encoder(stream, kPreset, LZMA_CHECK_CRC64);
  settings.timeout = Monitor::kPollInterval.count();
  settings.preset = kPreset;
  settings.check = LZMA_CHECK_CRC64;
  return lzma_stream_encoder_mt(stream, &settings);
}

class Xz final : public Codec {
 public:
  Xz(decltype(start_encoder)* start, unsigned threads) {
    require_resources(start(&stream_, threads) == LZMA_OK);
  }
  ~Xz() override { lzma_end(&stream_); }

  Status run(Flow& flow) override {
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(flow.in.data());
    stream_.avail_in = flow.in.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(flow.out.data());
    stream_.avail_out = flow.out.size();
    const lzma_ret result = lzma_code(&stream_, flow.last ? LZMA_FINISH : LZMA_RUN);
    flow.keep(stream_.avail_in, stream_.avail_out);
    require_resources(result != LZMA_MEM_ERROR);
    if (result == LZMA_STREAM_END) return Status::kEnd;
    return result == LZMA_OK || result == LZMA_BUF_ERROR ? Status::kMore : Status::kCorrupt;
  }

 private:
  lzma_stream stream_{};
};

}  // namespace

std::unique_ptr<Codec> xz_decoder(unsigned threads) {
  return std::make_unique<Xz>(start_decoder, threads);
}
std::unique_ptr<Codec> xz_encoder(unsigned threads) {
  return std::make_unique<Xz>(start_encoder, threads);
}

DecoderNeeds xz_needs(std::string_view head) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(head.data());
  lzma_stream_flags flags{};
  if (head.size() <= LZMA_STREAM_HEADER_SIZE ||
      lzma_stream_header_decode(&flags, bytes) != LZMA_OK) {
    return {};
  }
  const std::uint8_t* const header = bytes + LZMA_STREAM_HEADER_SIZE;
  std::array<lzma_filter, LZMA_FILTERS_MAX + 1> filters{};
  lzma_block block{};
  block.header_size = lzma_block_header_size_decode(*header);
  block.check = flags.check;
  block.filters = filters.data();
  const bool has_block = *header != 0 && LZMA_STREAM_HEADER_SIZE + block.header_size <= head.size();
  if (!has_block || lzma_block_header_decode(&block, nullptr, header) != LZMA_OK) return {};
  // Threads share only blocks that state their size. For any other it is the greatest number.
  const DecoderNeeds needs{lzma_raw_decoder_memusage(filters.data()), block.compressed_size};
  for (const lzma_filter& filter : filters) std::free(filter.options);
  return needs;
}

}  // namespace rowsort::io
