#include "format/genomics/standards.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "base/text.h"
#include "format/genomics/declarations.h"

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

std::string_view vcf_contig(std::string_view line) {
  return line.starts_with("##contig=<") ? value_of(fields_of(line), "ID") : "";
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

std::string_view sam_contig(std::string_view line) {
  return line.starts_with("@SQ\t") ? value_of(fields_of(line), "SN") : "";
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
std::string_view no_contig(std::string_view /*line*/) { return {}; }

constexpr Standard kVcf{"VCF", kVcfColumns, 8, 0, 1, '#', is_vcf_signature, is_variant, vcf_contig};
constexpr Standard kSam{"SAM", kSamColumns,      11,           2,         3,
                        '@',   is_sam_signature, is_alignment, sam_contig};
constexpr Standard kGff{"GFF", kGffColumns, 8, 0, 3, '#', is_gff_signature, is_feature, no_contig};
constexpr Standard kBed{"BED", kBedColumns, 3, 0, 1, '#', has_no_signature, is_interval, no_contig};

}  // namespace

const Standard& vcf() { return kVcf; }
const Standard& sam() { return kSam; }
const Standard& gff() { return kGff; }
const Standard& bed() { return kBed; }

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

}  // namespace rowsort::format::genomics
