#include "cli/command.h"
#include "io/os/mapping.h"

int main(int argc, char** argv) {
  rowsort::io::allow_mappings();
  return rowsort::cli::run_command(argc, argv);
}
