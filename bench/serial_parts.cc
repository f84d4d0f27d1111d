// A copy of the command that works as it would on 16 cores, and then tells where its CPU time went.
#include <fmt/format.h>

#include <array>

#include "base/cpu_time.h"
#include "cli/command.h"
#include "io/os/machine.h"
#include "io/os/mapping.h"

namespace {

constexpr std::array<const char*, rowsort::kActivities> kNames = {
    "other",     "sampling", "turn",       "spilling", "repartitioning",
    "unpacking", "writer",   "write call", "waiting"};

}  // namespace

int main(int argc, char** argv) {
  rowsort::io::modelled_cores = 16;
  rowsort::io::allow_mappings();
  rowsort::start_counting_cpu_time();
  const int status = rowsort::cli::run_command(argc, argv);
  const auto counts = rowsort::counted_cpu_time();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    fmt::print("{}\t{}\t{}\n", kNames[i], counts[i].seconds, counts[i].span);
  }
  return status;
}
