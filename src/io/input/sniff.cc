#include "io/input/sniff.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/fail.h"
#include "base/text.h"
#include "io/compression/compression.h"

namespace rowsort::io {
namespace {

using namespace std::string_view_literals;

// One that gets mistaken for a text table. Where a signature is plain letters it includes a byte
// that follows, so that no header matches.
struct ForeignFormat {
  std::string_view signature;
  std::string_view what;
  std::string_view cure;
  std::size_t offset = 0;
  std::string_view also_holds{};  // anywhere in the head
};

constexpr std::string_view kZip = "PK\3\4";
constexpr std::string_view kWorkbook = "an Excel workbook (xlsx)";
constexpr std::string_view kSaveSheet = "Save the sheet as CSV, and sort that";
constexpr std::string_view kExport =
    "Export it as CSV, with DuckDB or pandas for one, and sort that";
constexpr std::string_view kUnpack = "Unpack it, and sort the table inside";
constexpr std::string_view kTar = "Pipe the table out of it: tar -xOf ARCHIVE TABLE | rowsort";
constexpr std::string_view kAlignments =
    "Pipe it through samtools: samtools view -h FILE | rowsort";
constexpr std::string_view kPicture = "Get the table as CSV from its source, and sort that";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {kZip, "an OpenDocument workbook (ods)", kSaveSheet, 0, "opendocument.spreadsheet"},
    {kZip, kWorkbook, kSaveSheet, 0, "xl/"},
    {kZip, kWorkbook, kSaveSheet, 0, "[Content_Types].xml"},
    {kZip, kWorkbook, kSaveSheet, 0, "docProps/"},
    {kZip, "a zip archive or a workbook (xlsx)",
     "Pipe the table out of it (unzip -p ARCHIVE TABLE | rowsort), or save the sheet as CSV"},
    {"PK\5\6", "an empty zip archive", "Check that it is the file you meant"},
    {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "an Excel workbook (xls) or other Office file",
     kSaveSheet},
    {"ARROW1\0\0"sv, "an Arrow or Feather file", kExport},
    {"FEA1\0"sv, "a Feather file", kExport},
    {"\xFF\xFF\xFF\xFF", "an Arrow stream", kExport, 0, "\0\0"sv},
    {"Obj\1", "an Avro file", kExport, 0, "avro.schema"},
    {"\x89HDF\r\n", "an HDF5 file", kExport},
    {"SQLite format 3\0"sv, "an SQLite database",
     "Pipe a table out of it: sqlite3 -csv -header DATABASE 'select * from TABLE' | rowsort"},
    {"BAM\1", "a BAM file", kAlignments},
    {"CRAM\2", "a CRAM file", kAlignments},
    {"CRAM\3", "a CRAM file", kAlignments},
    {"BCF\2", "a BCF file", "Pipe it through bcftools: bcftools view FILE | rowsort"},
    {"%PDF-2.", "a PDF document", kPicture},
    {"%PDF-1.", "a PDF document", kPicture},
    {"\x89PNG\r\n", "a PNG image", kPicture},
    {"\xFF\xD8\xFF", "a JPEG image", kPicture},
    {"ustar\0"sv, "a tar archive", kTar, 257},
    {"ustar  \0"sv, "a tar archive", kTar, 257},
    {"7z\xBC\xAF\x27\x1C", "a 7-Zip archive", kUnpack},
    {"Rar!\x1A\x07", "a RAR archive", kUnpack},
    {"\x04\x22\x4D\x18", "an LZ4 file", "Unpack it first: lz4 -dc FILE | rowsort"},
    {"\x1F\x9D", "a compress (.Z) file", "Unpack it first: gzip -dc FILE | rowsort"},
});

bool matches(const ForeignFormat& format, std::string_view head) {
  return head.size() > format.offset && head.substr(format.offset).starts_with(format.signature) &&
         head.find(format.also_holds) != std::string_view::npos;
}

// Says what the file is, and how to get a table out of it.
void refuse_foreign_format(std::string_view head, std::string_view name) {
  for (const ForeignFormat& format : kForeignFormats) {
    if (matches(format, head)) {
      fail(kInput, "{}: this is {}, not a text table. {}.", name, format.what, format.cure);
    }
  }
  if (starts_parquet(head)) {
    fail(kInput,
         "{}: this is a Parquet file, not a text table. The rowsort command and rowsort.sort() in "
         "Python sort it, if it is in no archive, and not with --presorted.",
         name);
  }
  if (starts_zlib(head)) {
    fail(kInput,
         "{}: this is a zlib stream, not a text table. Unpack it first: pigz -dz < FILE | rowsort.",
         name);
  }
  if (const Compression* inner = compression_of_content(head)) {
    fail(kInput, "{}: it is compressed twice, with {} inside. Unpack it once, and sort the result.",
         name, inner->name);
  }
}

constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";

bool looks_like_utf32(std::string_view head) {
  if (head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv)) return true;
  const auto all_have_top_half_at = [&](std::size_t top) {
    for (std::size_t at = 0; at + 4 <= head.size(); at += 4) {
      if (head.substr(at + top, 2) != "\0\0"sv || head.substr(at + 2 - top, 2) == "\0\0"sv) {
        return false;
      }
    }
    return true;
  };
  return head.size() >= 8 && (all_have_top_half_at(0) || all_have_top_half_at(2));
}

// In UTF-16 most units of Latin text are ASCII, and in any script the line ends and separators are.
bool looks_like_utf16(std::string_view head, bool big_endian) {
  if (head.find('\0') == std::string_view::npos) return false;
  std::size_t ascii = 0;
  std::size_t line_ends = 0;
  std::size_t stray_line_ends = 0;
  for (std::size_t at = 0; at + 2 <= head.size(); at += 2) {
    const char low = head[big_endian ? at + 1 : at];
    const char high = head[big_endian ? at : at + 1];
    if (high == '\0' && is_line_end(low)) {
      ++line_ends;
    } else if (high == '\0' && low != '\0') {
      ++ascii;
    } else if (is_line_end(low) || is_line_end(high)) {
      ++stray_line_ends;
    }
  }
  if (ascii < 2) return false;
  return 8 * (ascii + line_ends) >= 3 * head.size() || line_ends > 2 * stray_line_ends + 1;
}

// Control characters but for white space, colour codes, and those in use as separators.
bool is_unusual_control(char c) {
  constexpr std::uint32_t kUsual = 0xF8003E0E;  // 1 to 3, 9 to 13, 27 to 31
  const auto byte = static_cast<unsigned char>(c);
  return byte < ' ' && (kUsual >> byte & 1) == 0;
}

// A few stray bytes do not make a table binary, and nor does a strange separator.
bool looks_binary(std::string_view head) {
  // With no branch, this loop is vectorized, and it settles plain text.
  std::uint8_t has_control = 0;
  for (const std::uint8_t byte : head) {
    has_control |= static_cast<std::uint8_t>((byte < '\t') | ((byte > '\r') & (byte < ' ')));
  }
  if (has_control == 0) return false;
  std::size_t count = 0;
  std::uint32_t kinds = 0;
  for (const char c : head) {
    if (!is_unusual_control(c)) continue;
    ++count;
    kinds |= 1U << c;
  }
  const bool has_nul = (kinds & 1) != 0;
  if (count < 4 || count <= head.size() / 32 || (!has_nul && std::popcount(kinds) < 3))
    return false;
  const std::string_view first_line = head.substr(0, head.find_first_of("\r\n"));
  const std::string_view whole_lines = head.substr(0, head.find_last_of("\r\n"));
  return std::ranges::any_of(first_line, is_unusual_control) || !is_utf8(whole_lines);
}

Encoding detect(std::string_view head, std::string_view name) {
  if (looks_like_utf32(head)) {
    fail(kInput, "{}: this looks like UTF-32. If it is, give --encoding UTF-32.", name);
  }
  if (head.starts_with(kLittleEndianMark) || head.starts_with(kBigEndianMark)) {
    return utf16_encoding(head.starts_with(kBigEndianMark));
  }
  for (const bool big_endian : {false, true}) {
    if (!looks_like_utf16(head, big_endian)) continue;
    fail(kInput,
         "{}: this looks like UTF-16 with no byte order mark. If it is, give --encoding {}.", name,
         utf16_encoding(big_endian).name);
  }
  if (looks_binary(head)) {
    const auto is_stray = [](char c) { return c != '\0' && is_unusual_control(c); };
    if (std::ranges::none_of(head, is_stray) && head.find("\0\0"sv) == std::string_view::npos) {
      fail(kInput,
           "{}: this is a binary file, or text whose rows end with NUL. If they do, give -z.",
           name);
    }
    fail(kInput,
         "{}: this is a binary file, not a text table. Export its data as CSV; or, if it is text, "
         "say so with --encoding UTF-8.",
         name);
  }
  return {};
}

// A byte order mark outranks the name, and a name with no LE or BE leaves it to the content.
Encoding utf16_in_order(std::string_view head, const std::string& name, const Encoding& named) {
  if (head.starts_with(kLittleEndianMark)) return utf16_encoding(false);
  if (head.starts_with(kBigEndianMark)) return utf16_encoding(true);
  const bool is_open = is_digit(name.back()) && named.form == Encoding::Form::kUtf16Le;
  return is_open && !looks_like_utf16(head, false) && looks_like_utf16(head, true)
             ? utf16_encoding(true)
             : named;
}

}  // namespace

// A page's header follows, which no row of text could start with.
bool starts_parquet(std::string_view head) {
  return (head.starts_with("PAR1") || head.starts_with("PARE")) &&
         std::ranges::any_of(head.substr(4, 4), is_unusual_control);
}

Encoding sniff(std::string_view head, const std::string& encoding, std::string_view name) {
  refuse_foreign_format(head, name);
  if (encoding.empty()) return detect(head, name);
  Encoding named = named_encoding(encoding);
  if (named.is_utf16()) return utf16_in_order(head, encoding, named);
  // The name may be meant for other inputs, which have no mark.
  if (named != Encoding() && !named.name.starts_with("UTF-32") && head.find('\0') != head.npos &&
      (head.starts_with(kLittleEndianMark) || head.starts_with(kBigEndianMark))) {
    return utf16_encoding(head.starts_with(kBigEndianMark));
  }
  // Only in big-endian order does a byte order mark, or any common character, start with two zeros.
  if (named.name == "UTF-32LE" && is_digit(encoding.back()) && head.starts_with("\0\0"sv)) {
    named.name = "UTF-32BE";
  }
  return named;
}

}  // namespace rowsort::io
