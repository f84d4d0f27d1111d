// IP addresses: IPv4, then IPv6. Equal addresses order by prefix length, which is full if none is
// given, then by zone, and then by port.
#pragma once

#include <string_view>

#include "base/buffer.h"

namespace rowsort::values {

// Appends key bytes, or returns false if the text is no address.
bool write_ip(std::string_view text, Bytes& out);

}  // namespace rowsort::values
