#include "keys/infer/trial.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "keys/encode/encoder.h"
#include "keys/infer/inference.h"
#include "values/calendar_names.h"
#include "values/clock.h"

namespace rowsort::keys {
namespace {

constexpr std::string_view kOpenField = "%?";

std::string take_number_field(Cursor& at) {
  const std::size_t digits = at.take_digits().size();
  if (digits == 4) return "%Y";
  if (digits == 8) return "%Y%m%d";
  std::string format(kOpenField);
  if (at.peek() == ':' && is_digit(at.peek(1))) {
    format = "%H";
    for (const char* field : {":%M", ":%S"}) {
      if (is_digit(at.peek(1)) && at.take(':') && !at.take_digits().empty()) format += field;
    }
    if (is_digit(at.peek(1)) && at.take('.') && !at.take_digits().empty()) format += ".%f";
  }
  Cursor after = at;
  if (values::take_meridiem(after) == values::Meridiem::kNone) return format;
  at = after;
  return "%I" + format.substr(2) + " %p";
}

// A cell's layout, with kOpenField for each number that may be a day, a month or a year.
std::string layout_of(std::string_view cell) {
  std::string format;
  Cursor at(cell);
  while (!at.done()) {
    if (is_digit(at.peek())) {
      format += take_number_field(at);
    } else if (const std::string_view word = values::take_name(at); word.empty()) {
      format.append(at.peek() == '%' ? 2 : 1, at.peek());
      at.skip(1);
    } else if (word.size() > 2 && values::month_named(word).number != 0) {
      format += "%b";
    } else {
      format += word.size() > 2 && values::weekday_named(word).number != 0 ? "%a" : word;
    }
  }
  return format;
}

// Empty unless `fields` fill the layout, and no field is there twice. A lone number, as in item9,
// is no month.
std::string filled(std::string layout, std::string_view fields) {
  const bool has_month = layout.find("%b") != std::string::npos;
  const bool has_year = layout.find("%Y") != std::string::npos;
  if (has_month == (fields.find('m') != std::string_view::npos) ||
      (has_year ? fields.find('y') != std::string_view::npos : fields == "m")) {
    return {};
  }
  for (const char field : fields) {
    const std::size_t at = layout.find(kOpenField);
    if (at == std::string::npos) return {};
    layout[at + 1] = field;
  }
  const auto repeats = [&](std::string_view field) {
    return layout.find(field) != layout.rfind(field);
  };
  const bool is_sound = layout.find(kOpenField) == std::string::npos && !repeats("%b") &&
                        !repeats("%Y") && !repeats("%H") && !repeats("%I") &&
                        std::ranges::count(layout, '(') == std::ranges::count(layout, ')');
  return is_sound ? layout : std::string();
}

}  // namespace

SampledCells::SampledCells(const ColumnStats& stats, std::initializer_list<Stat> ids) {
  std::vector<std::pair<std::uint64_t, std::string_view>> all;
  for (const Stat stat : ids) {
    for (const Sampled& each : stats.sampled(stat)) all.emplace_back(each.offset, each.cell);
  }
  std::ranges::sort(all);
  for (const auto& [offset, cell] : all) {
    if (std::ranges::find(cells, cell) != cells.end()) continue;
    cells.emplace_back(cell);
    offsets.push_back(offset);
  }
}

Trial::Trial(std::span<const std::string> cells, TypeSpec type, CellRules rules,
             std::optional<ResolvedType> resolved) {
  rules.encoding = {};
  const ColumnKey key{.type = std::move(type)};
  Bytes padded;
  for (const std::string& cell : cells) padded.append(cell);
  padded.push_back('\0');
  std::vector<std::string_view> views;
  const char* next = padded.data();
  for (const std::string& cell : cells) {
    views.emplace_back(std::exchange(next, next + cell.size()), cell.size());
  }
  if (!resolved) {
    ColumnStats profiled;
    Encoder(key, {}, rules).profile({.cells = views}, profiled);
    resolved = choose(key, rules, profiled);
  }
  type_ = resolved->type;
  KeyBytes out;
  ColumnStats stats;
  Encoder(key, *resolved, rules).encode({.cells = views}, out, stats);
  fits_all_ = stats.misfits == 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    keys_.emplace_back(&out.bytes[out.bounds[i]], out.bounds[i + 1] - out.bounds[i]);
  }
}

std::optional<Trial::Pair> Trial::reversed_by(const Trial& other) const {
  for (std::size_t later = 1; later < keys_.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      for (const Pair& pair : {Pair(earlier, later), Pair(later, earlier)}) {
        if (rises(pair) && other.rises({pair.second, pair.first})) return pair;
      }
    }
  }
  return std::nullopt;
}

bool end_like_years(std::span<const std::string> cells) {
  std::vector<std::uint64_t> ends;
  for (const std::string_view cell : cells) {
    const std::string_view digits = cell.substr(cell.find_last_not_of(kDigits) + 1);
    ends.push_back(digits.size() == 2 ? value_of(digits) : 0);
  }
  const auto [least, most] = std::ranges::minmax(ends);
  return least > 12 && least != most && most - least <= 4;
}

std::optional<TypeSpec> guess_date_type(std::span<const std::string> cells,
                                        const CellRules& rules) {
  if (cells.empty()) return std::nullopt;
  const std::string layout = layout_of(cells.front());
  std::vector<std::string> arguments;
  if (end_like_years(cells)) arguments.push_back(filled(layout, "my"));
  for (const char* fields :
       {"", "d", "y", "m", "dm", "md", "my", "ym", "dy", "dmy", "mdy", "ymd"}) {
    arguments.push_back(filled(layout, fields));
  }
  arguments.emplace_back("ymd");
  for (const std::string& argument : arguments) {
    TypeSpec type{"date", argument};
    if (!argument.empty() && Trial(cells, type, rules).fits_all()) return type;
  }
  return std::nullopt;
}

}  // namespace rowsort::keys
