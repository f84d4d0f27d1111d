#include <algorithm>

#include "base/fail.h"
#include "io/compression/bgzf.h"
#include "io/compression/compression.h"

namespace rowsort::io {
namespace {

struct Decompressor {
  Reader& packed;
  std::string_view format;
  std::string name;
  std::shared_ptr<Codec> codec;      // shared only because a Reader::Fill must be copyable
  std::shared_ptr<Reader> blocks{};  // reads as much as is BGZF; the codec judges what is left
  bool between_streams = false;
  bool is_bgzf = starts_bgzf(packed.peek(kBgzfHeaderBytes));  // the member that is being read
  // BGZF ends with an empty block, so that a cut between two others shows.
  std::shared_ptr<bool> lacks_end_block = std::make_shared<bool>(false);

  std::size_t operator()(std::span<char> into) {
    if (blocks) {
      if (const std::size_t size = blocks->read(into); size > 0) return size;
      blocks.reset();
      between_streams = true;
    }
    Flow flow{.in = {}, .out = into};
    while (flow.out.size() == into.size() && (!between_streams || another_stream_follows())) {
      step(flow);
    }
    return into.size() - flow.out.size();
  }

  // Skips the zeros with which tapes and some tools pad an archive.
  bool another_stream_follows() {
    for (std::string_view next; !(next = packed.peek()).empty();) {
      const std::size_t zeros = std::min(next.find_first_not_of('\0'), next.size());
      packed.skip(zeros);
      if (zeros == next.size()) continue;
      is_bgzf = starts_bgzf(packed.peek(kBgzfHeaderBytes));
      *lacks_end_block = false;
      return true;
    }
    if (*lacks_end_block) {
      fail(kInput,
           "{}: the BGZF data lacks its end block, so it is truncated. Get the file again; or, to "
           "sort what there is, pipe it through gzip -dc.",
           name);
    }
    return false;
  }

  void step(Flow& flow) {
    flow.in = packed.peek();
    flow.last = flow.in.empty();
    const Flow before = flow;
    const Codec::Status status = codec->run(flow);
    packed.skip(before.in.size() - flow.in.size());
    *lacks_end_block |= is_bgzf && flow.out.size() < before.out.size();
    between_streams = status == Codec::Status::kEnd;
    if (status == Codec::Status::kCorrupt) refuse("corrupt, or other bytes follow it");
    if (flow.last && !between_streams && flow.out.size() == before.out.size()) {
      refuse("truncated");
    }
  }

  [[noreturn]] void refuse(std::string_view state) const {
    fail(kInput, "{0}: the {1} data is {2}. Get the file again; `{1} -t` tests a copy.", name,
         format, state);
  }
};

}  // namespace

Reader decompress(Reader& packed, const Compression& compression, std::string name,
                  unsigned threads) {
  Decompressor decompressor{packed, compression.name, std::move(name),
                            compression.decoder(threads)};
  if (threads > 1 && decompressor.is_bgzf) {
    decompressor.blocks =
        std::make_shared<Reader>(unpack_bgzf(packed, threads, decompressor.lacks_end_block));
  }
  return Reader(std::move(decompressor));
}

}  // namespace rowsort::io
