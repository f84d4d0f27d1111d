#include <random>

#include "io/support.h"

namespace rowsort::io {
namespace {

TEST(Sniff, RefusesOtherFormatsByName) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"PK\3\4....[Content_Types].xml", "Excel workbook (xlsx)"},
      {"PK\3\4....mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "(ods)"},
      {"PK\3\4....data.csv", "unzip -p"},
      {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "(xls)"},
      {"PAR1\x15\x04", "Parquet"},
      {"ARROW1\0\0"s, "Arrow"},
      {"SQLite format 3\0"s, "sqlite3 -csv"},
      {"%PDF-1.7\n", "PDF"},
      {"BAM\1\0\0\0\0"s, "samtools view -h"},
      {"BCF\2\2", "bcftools view"},
      {"a.csv" + std::string(252, '\0') + "ustar  \0"s, "tar archive"},
      {"\xFF\xFE\0\0a\0\0\0"s, "UTF-32"},
      {"\0\0\0a\0\0\0\n"s, "UTF-32"},
      {"\177ELF\2\1\1" + std::string(100, '\0'), "binary file"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(message_of([&] { as_input(each.first); }),
                AllOf(HasSubstr("in.csv: "), HasSubstr(each.second)));
  }
}

TEST(Sniff, RefusesNoiseUnlessItIsCalledText) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    std::string noise(1000, '\0');
    for (char& byte : noise) byte = static_cast<char>(random());
    EXPECT_THAT(message_of([&] { as_input(noise); }), HasSubstr("binary file"));
    EXPECT_EQ(as_input(noise, "UTF-8"), noise);
  }
}

TEST(Sniff, TakesOddTablesAsTables) {
  for (const std::string& table : {
           "x^2,x^3\n4,8\n9,27\n"s,
           "PK,name\n1,a\n"s,
           "PAR1,PAR2\n1,2\n"s,
           "ARROW1,ARROW2\n"s,
           "BZh91,x\n1,2\n"s,
           "%PDF-share,x\n1,2\n"s,
           "a,b\n1,\0\n"s,
           "a\0,b\n1,2\n"s,
           "id,padded\n1,x\0\0\0\0\0\0\n2,y\0\0\0\0\0\0\n"s,
           "a\5b\5c\n1\0052\0053\n"s,
           "\33[1mname\33[0m,caf\xE9\n"s,
           ""s,
       }) {
    EXPECT_EQ(as_input(table), table);
  }
}

}  // namespace
}  // namespace rowsort::io
