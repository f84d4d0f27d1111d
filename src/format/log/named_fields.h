// The time, level and message of an entry whose fields have names, whatever its logger calls them.
// A line is padded, and starts with its object or its first pair.
#pragma once

#include <cstdint>
#include <string_view>

#include "format/log/levels.h"
#include "format/log/stamps.h"

namespace rowsort::format {

// How an entry's first line is written. The functions here take the last two.
enum class Syntax : std::uint8_t { kText, kPairs, kJson };

// Reads the field called `usual`, or else the likeliest that holds a time with its date. Returns
// that field's name, or nothing.
std::string_view find_time(Syntax syntax, std::string_view line, std::string_view usual,
                           LogStamp& stamp);

// The likeliest field that has a level of the scale; or else one that is plainly called a level.
Level find_named_level(Syntax syntax, std::string_view line);

// These return null data if there is none, and may write the cell at `to`, which then moves on.
std::string_view find_message(Syntax syntax, std::string_view line, char*& to);
std::string_view find_field(Syntax syntax, std::string_view line, std::string_view name, char*& to);

}  // namespace rowsort::format
