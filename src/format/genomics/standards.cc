#include "format/genomics/standards.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "base/text.h"

namespace rowsort::format::genomics {
namespace {

constexpr auto kVcfColumns = std::to_array<std::string_view>(
    {"CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"});
constexpr auto kSamColumns =
    std::to_array<std::string_view>({"QNAME", "FLAG", "RNAME chrom", "POS", "MAPQ", "CIGAR",
                                     "RNEXT", "PNEXT", "TLEN", "SEQ", "QUAL"});
constexpr auto kGffColumns = std::to_array<std::string_view>(
    {"seqid seqname chrom", "source", "type feature", "start", "end", "score", "strand",
     "phase frame", "attributes attribute group"});
constexpr auto kBedColumns = std::to_array<std::string_view>(
    {"chrom", "chromStart start", "chromEnd end", "name", "score", "strand", "thickStart",
     "thickEnd", "itemRgb", "blockCount", "blockSizes", "blockStarts"});

bool has_counts(RowCursor& row, std::initializer_list<std::size_t> columns) {
  return std::ranges::all_of(columns, [&](std::size_t at) { return is_digits(row.cell(at)); });
}

bool is_made_of(std::string_view cell, std::string_view characters) {
  return !cell.empty() && cell.find_first_not_of(characters) == std::string_view::npos;
}

bool is_vcf_signature(std::string_view line) {
  return line.starts_with("##fileformat=VCF") ||
         line.starts_with("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO");
}

bool is_variant(RowCursor& row) {
  return has_counts(row, {1}) && is_made_of(row.cell(3), "ACGTNacgtn");
}

bool is_sam_signature(std::string_view line) {
  return line.size() > 6 && line[6] == ':' &&
         std::ranges::any_of(std::array{"@HD\t", "@SQ\t", "@RG\t", "@PG\t"},
                             [&](const char* tag) { return line.starts_with(tag); });
}

bool is_alignment(RowCursor& row) {
  const std::string_view cigar = row.cell(5);
  const bool has_cigar = cigar == "*" || (is_made_of(cigar, "0123456789MIDNSHP=X") &&
                                          is_digit(cigar.front()) && !is_digit(cigar.back()));
  return has_cigar && has_counts(row, {1, 3, 4, 7}) && is_made_of(row.cell(8), "-+0123456789");
}

bool is_gff_signature(std::string_view line) {
  return line.starts_with("##gff-version") || line.starts_with("#gtf-version");
}

bool is_feature(RowCursor& row) {
  return row.width() <= kGffColumns.size() + 1 && has_counts(row, {3, 4}) &&
         is_made_of(row.cell(6), "+-.?") && row.cell(7).size() == 1 &&
         is_made_of(row.cell(7), "012.");
}

bool is_interval(RowCursor& row) { return has_counts(row, {1, 2}); }
bool has_no_signature(std::string_view /*line*/) { return false; }

// Lines that define the thing that their `id` names. They conflict if a `decisive` field differs;
// with none, if any does but the description.
struct Definition {
  std::string_view prefix;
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
      kDefinitions, [&](const Definition& each) { return line.starts_with(each.prefix); });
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

const Standard kVcf{"VCF", kVcfColumns, 8, 0, 1, '#', is_vcf_signature, is_variant, "##contig=<"};
const Standard kSam{"SAM", kSamColumns, 11, 2, 3, '@', is_sam_signature, is_alignment, "@SQ\t"};
const Standard kGff{"GFF", kGffColumns, 8, 0, 3, '#', is_gff_signature, is_feature};
const Standard kBed{"BED", kBedColumns, 3, 0, 1, '#', has_no_signature, is_interval};

const Standard& standard_named(std::string_view format) {
  for (const Standard* standard : {&kVcf, &kSam, &kGff}) {
    if (equal_without_case(standard->title, format)) return *standard;
  }
  return kBed;
}

// What follows the word tells it from a record of a sequence that has the same name.
bool is_track_line(std::string_view line) {
  for (const std::string_view word : {"track", "browser"}) {
    if (!line.starts_with(word)) continue;
    const std::string_view rest = line.substr(word.size());
    const std::string_view next = trim(rest);
    return next.empty() || (is_blank(rest[0]) && !is_digit(next[0]) &&
                            (rest[0] == ' ' ||
                             next.substr(0, next.find('\t')).find('=') != std::string_view::npos));
  }
  return false;
}

bool Standard::is_remark(std::string_view line) const {
  return line.starts_with(mark) || trim(line).empty() || (mark == '#' && is_track_line(line));
}

std::string_view Standard::contig(std::string_view line) const {
  if (contig_prefix.empty() || !line.starts_with(contig_prefix)) return {};
  return value_of(fields_of(line), definition_in(line)->id);
}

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
  const std::string tag = fmt::format("\t{}:", name);
  const std::size_t begin = std::min(line.find(tag), line.size());
  const std::size_t end = std::min(line.find('\t', begin + 1), line.size());
  return std::string(line).replace(begin, end - begin,
                                   value.empty() ? "" : tag + std::string(value));
}

bool is_declaration(std::string_view line) {
  if (line.starts_with("##")) return !line.starts_with("###") && !line.starts_with("##FASTA");
  return line.starts_with('@') || line.starts_with("#CHROM\tPOS\t") || is_track_line(line);
}

bool is_version_line(std::string_view line) {
  return line.starts_with("##fileformat=") || line.starts_with("##gff-version") ||
         line.starts_with("@HD\t");
}

std::string subject_of(std::string_view line) {
  if (is_version_line(line)) return "version";
  if (line.starts_with("#CHROM\tPOS\t")) return "columns";
  if (line.starts_with("track") && is_track_line(line)) return "track";
  if (line.starts_with("##sequence-region")) {
    const std::vector<std::string_view> words = words_in(line);
    return words.size() > 1 ? fmt::format("region {}", words[1]) : "";
  }
  const Definition* const definition = definition_in(line);
  if (definition == nullptr) return "";
  const std::string_view id = value_of(fields_of(line), definition->id);
  return id.empty() ? "" : fmt::format("{}{}", definition->prefix, id);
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
                      (is_version_line(first) && later.starts_with("##gff-version") &&
                       major_version(first) == major_version(later));
  return agrees ? std::optional(std::string(first)) : std::nullopt;
}

}  // namespace rowsort::format::genomics
