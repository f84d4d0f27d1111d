#include "format/json/shape.h"

#include <algorithm>
#include <functional>

#include "base/simd.h"
#include "format/json/syntax.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "format/json/shape.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowsort::format::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::uint8_t, 32>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());

HWY_INLINE hn::Vec<Tag> bytes_at(const char* at) {
  return hn::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(at));
}
HWY_INLINE hn::Vec<Tag> each(char byte) { return hn::Set(Tag(), static_cast<std::uint8_t>(byte)); }
HWY_INLINE hn::Mask<Tag> within(hn::Vec<Tag> bytes, char least, char most) {
  const auto above = hn::Sub(bytes, each(least));
  return hn::Eq(hn::Min(above, each(static_cast<char>(most - least))), above);
}

// The first byte from `at` for which `stops` holds, or some place that is not before `end`.
template <class Stops>
HWY_INLINE const char* find(const char* at, const char* end, Stops stops) {
  for (; at < end; at += kLanes) {
    if (const std::intptr_t lane = hn::FindFirstTrue(Tag(), stops(at)); lane >= 0) return at + lane;
  }
  return at;
}

// The end of the scalar at `at`; or `at` if there is none that plainly is one.
HWY_INLINE const char* skip_scalar(const char* at, const char* end) {
  if (*at != '"') {
    return find(at, end, [](const char* from) HWY_ATTR {
      const auto bytes = bytes_at(from);
      const auto sign = hn::Or(within(bytes, '-', '.'), hn::Eq(bytes, each('+')));
      const auto letter = within(hn::Or(bytes, each(0x20)), 'a', 'z');
      return hn::Not(hn::Or(hn::Or(within(bytes, '0', '9'), sign), letter));
    });
  }
  for (const char* next = at + 1;; next += 2) {
    next = find(next, end, [](const char* from) HWY_ATTR {
      const auto bytes = bytes_at(from);
      return hn::Or(hn::Or(hn::Eq(bytes, each('"')), hn::Eq(bytes, each('\\'))),
                    within(bytes, 0, 0x1F));
    });
    if (next >= end) return at;
    if (*next == '"') return next + 1;
    if (*next != '\\' || static_cast<unsigned char>(next[1]) < ' ') return at;
  }
}

}  // namespace

bool match_kernel(JsonShape& shape, std::string_view row) {
  const char* at = row.data();
  const char* const end = at + row.size();
  const std::size_t holes = shape.found.size();
  const std::uint32_t* const bounds = shape.bounds.data();
  const char* const text = shape.text.data();
  std::string_view* const found = shape.found.data();
  for (std::size_t hole = 0;; ++hole) {
    const std::ptrdiff_t size = bounds[hole + 1] - bounds[hole];
    if (size > end - at) return false;
    const std::ptrdiff_t shift = bounds[hole] - (at - row.data());
    const char* const differing = find(at, at + size, [&](const char* from) HWY_ATTR {
      return hn::Ne(bytes_at(from), bytes_at(text + (shift + (from - row.data()))));
    });
    at += size;
    if (differing < at) return false;
    if (hole == holes) return at == end;
    const char* const next = skip_scalar(at, end);
    if (next == at || next > end) return false;
    found[hole] = {at, next};
    at = next;
  }
}

}  // namespace rowsort::format::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::format {

std::optional<JsonShape> JsonShape::learn(std::string_view row,
                                          std::span<const std::string_view> cells) {
  constexpr std::string_view kBetween = "{}[]:, \t\r\n";
  JsonShape shape;
  shape.kernel = ROWSORT_DISPATCH(match_kernel);
  std::size_t copied = 0;
  const auto add_piece = [&](std::size_t end) {
    shape.text.append(row.substr(copied, end - copied));
    shape.bounds.push_back(static_cast<std::uint32_t>(shape.text.size()));
  };
  for (std::size_t at = 0, end = 0;
       (at = row.find_first_not_of(kBetween, end)) != std::string_view::npos;) {
    end = HWY_STATIC_DISPATCH(skip_scalar)(&row[at], row.data() + row.size()) - row.data();
    const std::size_t next = row.find_first_not_of(kJsonSpaces, end);
    if (end == at || next == std::string_view::npos) return std::nullopt;
    if (row[next] == ':') continue;
    if (std::string_view(",]}").find(row[next]) == std::string_view::npos) return std::nullopt;
    add_piece(at);
    shape.found.push_back(row.substr(at, end - at));
    copied = end;
  }
  add_piece(row.size());

  for (const std::string_view cell : cells) {
    if (cell.data() == nullptr) {
      shape.holes.push_back(kAbsent);
      continue;
    }
    const auto hole = std::ranges::partition_point(shape.found, [&](std::string_view scalar) {
      return std::less_equal<>()(scalar.data() + scalar.size(), cell.data());
    });
    if (hole == shape.found.end() || std::less<>()(cell.data(), hole->data())) return std::nullopt;
    shape.holes.push_back(static_cast<std::uint32_t>(hole - shape.found.begin()));
  }
  return shape;
}

[[gnu::flatten]] bool JsonShape::match(std::string_view row, std::span<std::string_view> cells) {
  if (!kernel(*this, row)) return false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = holes[i] == kAbsent ? std::string_view() : plain_json_cell(found[holes[i]]);
    if (holes[i] != kAbsent && cells[i].data() == nullptr) return false;
  }
  return true;
}

}  // namespace rowsort::format
#endif
