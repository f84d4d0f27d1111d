// BGZF: gzip as members of at most 64 KiB that state their size, so that threads can share the work
// and tabix can seek. Its encoder is gzip_encoder().
#pragma once

#include <memory>
#include <string_view>

#include "io/input/reader.h"

namespace rowsort::io {

inline constexpr std::size_t kBgzfHeaderBytes = 18;

// Whether `head` starts with a BGZF block.
bool starts_bgzf(std::string_view head);

// The bytes of the blocks that `packed` starts with. At anything else, or a block that is damaged,
// it ends, and leaves all that it has not unpacked in `packed`, which must outlive it. It keeps
// `last_has_text` true of the last block that it took.
Reader unpack_bgzf(Reader& packed, unsigned threads, std::shared_ptr<bool> last_has_text);

}  // namespace rowsort::io
