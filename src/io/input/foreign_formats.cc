#include "io/input/foreign_formats.h"

#include <array>

#include "base/fail.h"
#include "io/compression/compression.h"

namespace rowsort::io {
namespace {

using namespace std::string_view_literals;

// Where a signature is plain letters it includes a byte that follows, so that no header matches.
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
    {"PAR1\x15", "a Parquet file", kExport},
    {"PAR1\0\0"sv, "a Parquet file", kExport},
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

}  // namespace

void refuse_foreign_format(std::string_view head, std::string_view name) {
  for (const ForeignFormat& format : kForeignFormats) {
    if (matches(format, head)) {
      fail(kInput, "{}: this is {}, not a text table. {}.", name, format.what, format.cure);
    }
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

}  // namespace rowsort::io
