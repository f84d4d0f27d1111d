#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "io/compression/codec.h"
#include "io/os/machine.h"

namespace rowsort::io {
namespace {

template <class Call>
std::size_t run_on(Flow& flow, Call call) {
  ZSTD_inBuffer in{flow.in.data(), flow.in.size(), 0};
  ZSTD_outBuffer out{flow.out.data(), flow.out.size(), 0};
  const std::size_t result = call(&out, &in);
  flow.keep(in.size - in.pos, out.size - out.pos);
  return result;
}

class ZstdDecoder final : public Codec {
 public:
  ZstdDecoder() {
    require_resources(context_ != nullptr);
    // Accepts what `zstd --long=31` writes. A window takes memory only as it fills.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  Status run(Flow& flow) override {
    const std::size_t result = run_on(
        flow, [&](auto* out, auto* in) { return ZSTD_decompressStream(context_.get(), out, in); });
    require_resources(ZSTD_getErrorCode(result) != ZSTD_error_memory_allocation);
    if (ZSTD_isError(result) != 0) return Status::kCorrupt;
    return result == 0 ? Status::kEnd : Status::kMore;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class ZstdEncoder final : public Codec {
 public:
  explicit ZstdEncoder(unsigned threads) {
    constexpr unsigned kMaxWorkers = 16;
    constexpr std::uint64_t kWorkerBytes = 16 * kMiB;
    require_resources(context_ != nullptr);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    // Any number of workers gives the same bytes, but none gives others. A library built without
    // threads refuses these two settings, and works alone.
    ZSTD_CCtx_setParameter(
        context_.get(), ZSTD_c_nbWorkers,
        static_cast<int>(affordable_threads(std::clamp(threads, 1U, kMaxWorkers), kWorkerBytes)));
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_jobSize, 2 * kMiB);
  }

  Status run(Flow& flow) override {
    const ZSTD_EndDirective directive = flow.last ? ZSTD_e_end : ZSTD_e_continue;
    const std::size_t result = run_on(flow, [&](auto* out, auto* in) {
      return ZSTD_compressStream2(context_.get(), out, in, directive);
    });
    // The first call starts the workers, before it takes any input.
    if (!std::exchange(started_, true) && ZSTD_isError(result) != 0) {
      ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only);
      ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_nbWorkers, 0);
      return Status::kMore;
    }
    require_resources(ZSTD_isError(result) == 0);
    return flow.last && result == 0 ? Status::kEnd : Status::kMore;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Codec> zstd_decoder(unsigned /*threads*/) {
  return std::make_unique<ZstdDecoder>();
}
std::unique_ptr<Codec> zstd_encoder(unsigned threads) {
  return std::make_unique<ZstdEncoder>(threads);
}

// The library's own reader of frame headers is not in its stable interface. See RFC 8878, 3.1.1.1.
DecoderNeeds zstd_needs(std::string_view head) {
  constexpr std::size_t kLongestHeader = 18;
  constexpr std::uint64_t kBesideWindow = 512 * kKiB;
  while (head.size() >= kLongestHeader && load<std::uint32_t>(head.data()) != ZSTD_MAGICNUMBER) {
    const std::size_t skipped = ZSTD_findFrameCompressedSize(head.data(), head.size());
    if (ZSTD_isError(skipped) != 0) return {};
    head.remove_prefix(skipped);
  }
  // A frame that does not state its size gives a huge one here.
  std::uint64_t window = ZSTD_getFrameContentSize(head.data(), head.size());
  if (window == ZSTD_CONTENTSIZE_ERROR) return {};
  if (const bool is_single_segment = (head[4] & 0x20) != 0; !is_single_segment) {
    const auto descriptor = static_cast<std::uint8_t>(head[5]);
    const std::uint64_t base = kKiB << (descriptor >> 3);
    window = std::min(window, base + base / 8 * (descriptor & 7));
  }
  return {.memory = std::min(window, UINT64_MAX - kBesideWindow) + kBesideWindow};
}

}  // namespace rowsort::io
