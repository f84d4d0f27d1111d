#include "format/genomics/declarations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "format/genomics/standards.h"

namespace rowsort::format::genomics {
namespace {

// Lines that define the thing that their `id` names. They conflict if a `decisive` field differs;
// with none, if any does but the description.
struct Definition {
  std::string_view opening;
  std::string_view id;
  std::array<std::string_view, 2> decisive;
};

constexpr auto kDefinitions = std::to_array<Definition>({
    {"##contig=<", "ID", {"length", "md5"}},
    {"##INFO=<", "ID", {"Number", "Type"}},
    {"##FORMAT=<", "ID", {"Number", "Type"}},
    {"##FILTER=<", "ID", {}},
    {"##ALT=<", "ID", {}},
    {"@SQ\t", "SN", {"LN", "M5"}},
    {"@RG\t", "ID", {}},
    {"@PG\t", "ID", {}},
});

const Definition* definition_in(std::string_view line) {
  const auto* const found = std::ranges::find_if(
      kDefinitions, [&](const Definition& each) { return line.starts_with(each.opening); });
  return found == kDefinitions.end() ? nullptr : found;
}

bool decides(const Definition& definition, std::string_view field) {
  if (definition.decisive[0].empty()) return field != "Description" && field != "DS";
  return std::ranges::count(definition.decisive, field) > 0;
}

std::vector<std::string_view> words_in(std::string_view line) {
  std::vector<std::string_view> words;
  split_at_blanks(line, words);
  return words;
}

// Quoted values may hold commas.
std::vector<Field> vcf_fields(std::string_view inner) {
  std::vector<Field> fields;
  bool in_quotes = false;
  for (std::size_t begin = 0, at = 0; at <= inner.size(); ++at) {
    if (at < inner.size()) {
      in_quotes = in_quotes != (inner[at] == '"');
      at += in_quotes && inner[at] == '\\' && at + 1 < inner.size() ? 1 : 0;
      if (in_quotes || inner[at] != ',') continue;
    }
    const std::string_view field = inner.substr(begin, at - begin);
    if (const std::size_t sign = field.find('='); sign != std::string_view::npos) {
      fields.push_back({trim(field.substr(0, sign)), trim(field.substr(sign + 1))});
    }
    begin = at + 1;
  }
  return fields;
}

std::optional<std::string> reconcile_fields(const Definition& definition, std::string_view first,
                                            std::string_view later) {
  const std::vector<Field> known = fields_of(first);
  const std::vector<Field> added = fields_of(later);
  // Reads of no sample must not become another file's.
  if (value_of(known, "SM") != value_of(added, "SM")) return std::nullopt;
  std::string line(first);
  for (const auto& [name, value] : added) {
    const std::string_view own = value_of(known, name);
    if (!own.empty() && own != value && decides(definition, name)) return std::nullopt;
    if (!own.empty() || value.empty()) continue;
    if (line[0] == '@') {
      line = with_field(line, name, value);
    } else {
      line.insert(std::min(line.rfind('>'), line.size()), fmt::format(",{}={}", name, value));
    }
  }
  return line;
}

}  // namespace

std::vector<Field> fields_of(std::string_view line) {
  if (const std::size_t open = line.find("=<"); line.starts_with("##") && open != line.npos) {
    line.remove_prefix(open + 2);
    return vcf_fields(line.substr(0, line.rfind('>')));
  }
  std::vector<Field> fields;
  for (std::size_t tab = line.find('\t'); line.starts_with('@') && tab != line.npos;) {
    const std::size_t begin = tab + 1;
    tab = line.find('\t', begin);
    const std::string_view field = line.substr(begin, tab - begin);
    if (field.size() > 2 && field[2] == ':')
      fields.push_back({field.substr(0, 2), trim(field.substr(3))});
  }
  return fields;
}

std::string_view value_of(const std::vector<Field>& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? "" : found->value;
}

std::string with_field(std::string_view line, std::string_view name, std::string_view value) {
  const std::string opening = fmt::format("\t{}:", name);
  const std::size_t begin = std::min(line.find(opening), line.size());
  const std::size_t end = std::min(line.find('\t', begin + 1), line.size());
  return std::string(line).replace(begin, end - begin,
                                   value.empty() ? "" : opening + std::string(value));
}

bool is_declaration(std::string_view line) {
  if (line.starts_with("##")) return !line.starts_with("###") && !line.starts_with("##FASTA");
  return line.starts_with('@') || line.starts_with("#CHROM\tPOS\t") || is_track_line(line);
}

bool is_opening(std::string_view line) {
  return line.starts_with("##fileformat=") || line.starts_with("##gff-version") ||
         line.starts_with("@HD\t");
}

std::string subject_of(std::string_view line) {
  if (is_opening(line)) return "version";
  if (line.starts_with("#CHROM\tPOS\t")) return "columns";
  if (line.starts_with("track") && is_track_line(line)) return "track";
  if (line.starts_with("##sequence-region")) {
    const std::vector<std::string_view> words = words_in(line);
    return words.size() > 1 ? fmt::format("region {}", words[1]) : "";
  }
  const Definition* const definition = definition_in(line);
  if (definition == nullptr) return "";
  const std::string_view id = value_of(fields_of(line), definition->id);
  return id.empty() ? "" : fmt::format("{}{}", definition->opening, id);
}

std::optional<std::string> reconcile(std::string_view first, std::string_view later) {
  if (const Definition* definition = definition_in(first)) {
    return reconcile_fields(*definition, first, later);
  }
  if (first.starts_with("##fileformat=")) return std::string(std::max(first, later));
  const auto major_version = [](std::string_view line) {
    return trim(line.substr(std::string_view("##gff-version").size())).substr(0, 1);
  };
  const bool agrees = first.starts_with("@HD\t") || words_in(first) == words_in(later) ||
                      (is_opening(first) && later.starts_with("##gff-version") &&
                       major_version(first) == major_version(later));
  return agrees ? std::optional(std::string(first)) : std::nullopt;
}

}  // namespace rowsort::format::genomics
