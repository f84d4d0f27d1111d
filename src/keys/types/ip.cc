// ip: addresses of IPv4 and IPv6.
#include <array>

#include "keys/types.h"
#include "values/address.h"

namespace rowsort::keys {
namespace {

constexpr std::string_view kHexOrColon = "0123456789abcdef:";
constexpr auto kAddressPrefixes =
    std::to_array<PrefixPattern>({{"0123456789:["}, {"abcdef", kHexOrColon, kHexOrColon}});

bool write_address(Cell& cell, Bytes& out) { return values::write_ip(cell.text, out); }

std::unique_ptr<Parser> address_parser(const TypeSpec& /*spec*/, const ResolvedType& /*resolved*/) {
  return make_parser(write_address);
}

}  // namespace

constinit const Type kIpType = {.name = "ip",
                                .a_value = "an IP address",
                                .values = "IP addresses",
                                .prefixes = kAddressPrefixes,
                                .parser = address_parser,
                                .examine = write_address};

}  // namespace rowsort::keys
