// gzip is written as BGZF: members of at most 64 KiB that state their size, so that threads can
// share the work and tabix can seek.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "io/compression/blocks.h"
#include "io/compression/codec.h"
#include "io/input/reader.h"

namespace rowsort::io {

inline constexpr std::size_t kBgzfHeaderBytes = 18;

// Whether `head` starts with a BGZF block.
bool starts_bgzf(std::string_view head);

// Reads the blocks that `packed` starts with. At anything else, or a block that is damaged, it
// ends, and leaves all that it has not unpacked in `packed`, which must outlive it.
class BgzfDecoder {
 public:
  BgzfDecoder(Reader& packed, unsigned threads) : packed_(packed), ring_(threads) {}

  // As Reader::Fill.
  std::size_t read(std::span<char> into);
  // Of the last block that it took.
  [[nodiscard]] bool last_has_text() const { return last_has_text_; }

 private:
  struct Job {
    Bytes packed;
    Bytes text;  // has the size that the blocks state
    std::unique_ptr<Codec> codec;
    bool is_valid = false;

    void run();
  };

  bool fill(Job& job);

  Reader& packed_;
  JobRing<Job> ring_;
  std::string_view unread_;
  bool last_has_text_ = false;
};

}  // namespace rowsort::io
