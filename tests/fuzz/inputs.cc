// Whatever two inputs hold, joining them ends in an Error and no output, or in all their rows.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "rowsort/rowsort.h"

namespace {

struct Kind {
  const char* format;
  const char* opening;  // the fuzzer would be long in finding one by itself
};

constexpr std::array kKinds = {
    Kind{"table", "a,b\n"},
    Kind{"vcf", "##fileformat=VCFv4.2\n##contig=<ID=c,length=5>\n##INFO=<ID=a,"},
    Kind{"sam", "@HD\tVN:1.6\n@SQ\tSN:c\tLN:5\n@RG\tID:a\n@PG\tID:a\t"},
    Kind{"gff", "##gff-version 3\n##sequence-region c 1 5\nc\t.\tg\t1\t2\t.\t+\t.\t.\n#"},
    Kind{"gff", "##FASTA\n>a"},
    Kind{"bed", "track a\nc\t1\t2"},
    Kind{"markdown", "- | a | b |\n  |---|---|\n  |"},
    Kind{"aligned", "shape: (2, 2)\n+---+---+\n| a | b |\n+===+===+\n| 1 |"},
    Kind{"log", "2024-03-05 08:30:00 "},
    Kind{"jsonl", "{\"a\":1}\n{\"a\":"},
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 3) return 0;
  const Kind& kind = kKinds[data[0] % kKinds.size()];
  const std::uint8_t* const middle = data + 3 + (size - 3) * data[2] / 255;
  const std::string first = kind.opening + std::string(data + 3, middle);
  const std::string second = kind.opening + std::string(middle, data + size);
  const std::vector sources{rowsort::Source::buffer(first), rowsort::Source::buffer(second)};
  rowsort::Options options{.format = kind.format};
  options.count = (data[1] & 1) != 0 ? "count" : "";
  options.rank = (data[1] & 2) != 0 ? "rank" : "";
  options.ignore_case = (data[1] & 4) != 0;
  options.presorted = (data[1] & 24) == 24;
  std::string output;
  try {
    const rowsort::Report report = rowsort::sort(sources, rowsort::Target::buffer(output), options);
    const bool has_all = options.count.empty() ? report.rows_written == report.rows
                                               : (report.rows_written > 0) == (report.rows > 0);
    if (!has_all) std::abort();
  } catch (const rowsort::Error&) {
    // A merge writes as it reads, and a field that is taken shows as its row is written.
    const bool may_have_begun = options.presorted || options.format == "jsonl";
    if (!output.empty() && !may_have_begun) std::abort();
  }
  return 0;
}
