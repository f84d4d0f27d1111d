// Tells whether bytes have changed.
#pragma once

#include <isa-l/crc.h>

#include <cstdint>
#include <string_view>

namespace rowsort::io {

// Of `bytes`, and of those before them whose checksum is `so_far`.
inline std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far = 0) {
  return crc32_gzip_refl(so_far, reinterpret_cast<const unsigned char*>(bytes.data()),
                         bytes.size());
}

}  // namespace rowsort::io
