#include "base/thread_pool.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <stdexcept>

#include "base/worker_group.h"

namespace rowsort {
namespace {

// While it lives, the system refuses every new thread, for want of room for its stack.
class NoMoreThreads {
 public:
  NoMoreThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, std::size_t{1} << 60);
    pthread_setattr_default_np(&huge);
    pthread_attr_destroy(&huge);
  }
  ~NoMoreThreads() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_{};
};

int cores_of_this_thread() {
  cpu_set_t mask;
  sched_getaffinity(0, sizeof mask, &mask);
  return CPU_COUNT(&mask);
}

TEST(ThreadPool, WithNoThreadsRunsATaskOnceItIsWaitedForOrPolled) {
  ThreadPool pool;
  std::vector<int> order;
  Task first = pool.submit([&](unsigned) { order.push_back(1); });
  Task second = pool.submit([&](unsigned thread) { order.push_back(thread == 0 ? 2 : 0); });
  second.wait();
  EXPECT_FALSE(second);
  EXPECT_TRUE(first.poll());
  first.wait();
  EXPECT_EQ(order, (std::vector{2, 1}));
  EXPECT_TRUE(first.poll());
  first.wait();
}

TEST(ThreadPool, RunsTasksAtOnceOnNumberedThreadsThatMayUseEveryCore) {
  ThreadPool pool;
  ASSERT_EQ(pool.grow(3), 3);
  EXPECT_EQ(pool.grow(2), 3);
  std::latch all(4);
  std::vector<int> cores(4);
  const auto work = [&](unsigned thread) {
    cores.at(thread) = cores_of_this_thread();
    all.arrive_and_wait();
  };
  std::vector<Task> tasks(4);
  for (Task& task : tasks) task = pool.submit(work);
  for (Task& task : tasks) task.wait();
  EXPECT_EQ(cores, std::vector(4, cores_of_this_thread()));
}

TEST(ThreadPool, PassesOnWhatATaskThrowsOnlyToItsOwnWaiter) {
  for (const unsigned threads : {0, 1}) {
    ThreadPool pool;
    pool.grow(threads);
    Task failing = pool.submit([](unsigned) { throw std::length_error("failed"); });
    Task ignored = pool.submit([](unsigned) { throw std::length_error("ignored"); });
    pool.submit([](unsigned) {}).wait();
    while (!failing.poll() || !ignored.poll()) std::this_thread::yield();
    EXPECT_THROW(failing.wait(), std::length_error);
    EXPECT_FALSE(failing);
  }
}

TEST(ThreadPool, DropsATaskThatHasNotBegunAndAwaitsOneThatHas) {
  ThreadPool pool;
  ASSERT_EQ(pool.grow(1), 1);
  std::latch begun(1);
  std::latch released(1);
  bool has_ended = false;
  Task running = pool.submit([&](unsigned) {
    begun.count_down();
    released.wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    has_ended = true;
  });
  begun.wait();
  EXPECT_FALSE(running.poll());
  Task queued = pool.submit([](unsigned) { ADD_FAILURE(); });
  queued = {};
  released.count_down();
  running = {};
  EXPECT_TRUE(has_ended);
}

TEST(ThreadPool, MakesDoWithTheThreadsThatTheSystemGives) {
  ThreadPool pool;
  ASSERT_EQ(pool.grow(1), 1);
  const NoMoreThreads refusing;
  EXPECT_EQ(pool.grow(3), 1);
  int runs = 0;
  pool.submit([&](unsigned) { ++runs; }).wait();
  EXPECT_EQ(runs, 1);
}

TEST(ThreadPool, EndsItsThreadsWithIt) {
  struct Counted {
    std::atomic<int>& ended;
    ~Counted() { ++ended; }
  };
  std::atomic<int> ended = 0;
  {
    ThreadPool pool;
    ASSERT_EQ(pool.grow(1), 1);
    Task task = pool.submit([&](unsigned) { thread_local const Counted counted{ended}; });
    while (!task.poll()) std::this_thread::yield();
  }
  EXPECT_EQ(ended, 1);
}

// The tickets, in the order of their turns.
std::vector<std::uint64_t> take_turns(unsigned threads, std::uint64_t failing = UINT64_MAX) {
  struct TurnTaker : Worker {
    explicit TurnTaker(std::function<void(std::uint64_t)> each) : each_(std::move(each)) {}
    bool claim(std::uint64_t ticket) override { return ticket < 100; }
    void work(std::uint64_t ticket) override { each_(ticket); }
    std::function<void(std::uint64_t)> each_;
  };
  WorkerGroup workers;
  Sequencer turns(workers);
  std::vector<std::uint64_t> tickets;
  workers.run(threads, [&] {
    return std::make_unique<TurnTaker>([&](std::uint64_t ticket) {
      turns.await(ticket);
      if (ticket == failing) throw std::length_error("failed");
      tickets.push_back(ticket);
      turns.pass();
    });
  });
  return tickets;
}

TEST(WorkerGroup, TakesTurnsOnAnyThreadsAndInsideATask) {
  const std::vector<std::uint64_t> alone = take_turns(1);
  EXPECT_EQ(alone.size(), 100);
  EXPECT_TRUE(std::ranges::is_sorted(alone));
  EXPECT_EQ(take_turns(4), alone);
  ThreadPool pool;
  pool.grow(1);
  Task task = pool.submit([&](unsigned) { EXPECT_EQ(take_turns(4), alone); });
  while (!task.poll()) std::this_thread::yield();
  const NoMoreThreads refusing;
  EXPECT_EQ(take_turns(4), alone);
}

TEST(WorkerGroup, StopsTheWaitersWhenOneThrows) {
  EXPECT_THROW(take_turns(4, 50), std::length_error);
}

}  // namespace
}  // namespace rowsort
