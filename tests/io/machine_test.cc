#include "io/os/machine.h"

#include <sched.h>

#include <thread>

#include "io/support.h"

namespace rowsort::io {
namespace {

TEST(Cgroup, TakesTheLeastLimitOnTheWayUp) {
  Scratch root;
  root.put("proc/self/cgroup", "0::/outer/inner\n");
  root.put("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  root.put("sys/fs/cgroup/outer/inner/memory.high", "9000\n");
  root.put("sys/fs/cgroup/outer/memory.max", "5000\n");
  root.put("sys/fs/cgroup/outer/cpu.max", "max 100000\n");
  root.put("sys/fs/cgroup/cpu.max", "250000 100000\n");
  EXPECT_EQ(cgroup_memory(root.path()), 5000);
  EXPECT_EQ(cgroup_cores(root.path()), 3);
}

TEST(Cgroup, ReadsVersionOne) {
  Scratch root;
  root.put("proc/self/cgroup", "5:cpuset:/other\n4:memory:/box\n2:cpu,cpuacct:/box\n0::/\n");
  root.put("sys/fs/cgroup/memory/box/memory.limit_in_bytes", "7000\n");
  root.put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.put("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "20000\n");
  root.put("sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "10000\n");
  EXPECT_EQ(cgroup_memory(root.path()), 7000);
  EXPECT_EQ(cgroup_cores(root.path()), 2);
}

TEST(Cgroup, ReadsTheLimitOfAParentThatIsHidden) {
  Scratch root;
  root.put("proc/self/cgroup", "4:memory:/ecs/task/box\n");
  root.put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.put("sys/fs/cgroup/memory/memory.stat",
           "cache 1\nhierarchical_memory_limit 6000\nhierarchical_memsw_limit 5\n");
  EXPECT_EQ(cgroup_memory(root.path()), 6000);
}

TEST(Cgroup, TakesVersionOnesSummaryFromTheNearestCgroup) {
  Scratch root;
  root.put("proc/self/cgroup", "4:memory:/outer/inner\n");
  root.put("sys/fs/cgroup/memory/outer/memory.stat", "hierarchical_memory_limit 6000\n");
  root.put("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 9000\n");
  EXPECT_EQ(cgroup_memory(root.path()), 6000);
  root.put("sys/fs/cgroup/memory/outer/inner/memory.limit_in_bytes", "5000\n");
  EXPECT_EQ(cgroup_memory(root.path()), 5000);
}

TEST(Cgroup, SetsNoLimitWhereThereIsNone) {
  const Scratch root;
  EXPECT_EQ(cgroup_memory(root.path()), kUnlimited);
  EXPECT_EQ(cgroup_cores(root.path()), kUnlimited);
}

TEST(Machine, CountsOnlyTheCoresInTheMask) {
  std::thread([] {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    ASSERT_EQ(sched_setaffinity(0, sizeof mask, &mask), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}

}  // namespace
}  // namespace rowsort::io
