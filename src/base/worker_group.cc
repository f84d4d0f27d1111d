#include "base/worker_group.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "base/cpu_time.h"
#include "base/thread_pool.h"

namespace rowsort {
namespace {

class IndexWorker : public Worker {
 public:
  IndexWorker(std::size_t count, const std::function<void(std::size_t)>& work)
      : count_(count), work_(work) {}

  bool claim(std::uint64_t ticket) override { return ticket < count_; }
  void work(std::uint64_t ticket) override { work_(ticket); }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>& work_;
};

}  // namespace

void for_each_index(std::size_t count, unsigned threads,
                    const std::function<void(std::size_t)>& work) {
  WorkerGroup().run(static_cast<unsigned>(std::min<std::size_t>(threads, count)),
                    [&] { return std::make_unique<IndexWorker>(count, work); });
}

void WorkerGroup::guard(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failed_.exchange(true)) failure_ = std::current_exception();
    for (Sleeper* sleeper : sleepers_) sleeper->woken.notify_one();
  }
}

void WorkerGroup::loop(Worker& worker) {
  const auto claim = [&] {
    const CountedAs turn(Activity::kTurn);
    return worker.claim(tickets_);
  };
  std::unique_lock lock(claim_mutex_);
  // The flag stays set if claim() throws, so that no other thread goes on from half a read.
  while (!failed_ && !std::exchange(has_ended_, true) && claim()) {
    has_ended_ = false;
    const std::uint64_t ticket = tickets_++;
    lock.unlock();
    worker.work(ticket);
    lock.lock();
  }
  const std::uint64_t tickets = tickets_;
  lock.unlock();
  worker.leave(tickets);
}

void WorkerGroup::run(unsigned threads,
                      const std::function<std::unique_ptr<Worker>()>& make_worker) {
  const std::function<void()> work = [&, activity = CountedAs::current()] {
    const CountedAs shared(activity, threads);
    loop(*make_worker());
  };
  {
    ThreadPool pool;
    std::vector<Task> others;  // one that no thread has begun by the end is not needed
    guard([&] {
      while (others.size() + 1 < threads) {
        others.push_back(pool.submit([&](unsigned /*thread*/) { guard(work); }));
      }
      pool.grow(static_cast<unsigned>(others.size()));
      pool.close();
      work();
    });
  }
  if (failure_) std::rethrow_exception(failure_);
}

void WorkerGroup::await(const std::function<bool()>& ready) {
  // Most waits are short, and a thread that sleeps may be woken behind another on a busy CPU.
  constexpr std::chrono::milliseconds kSpin{1};
  const auto over = [&] { return failed_ || ready(); };
  const CountedAs waiting(Activity::kWaiting);
  if (!over()) {
    const auto deadline = std::chrono::steady_clock::now() + kSpin;
    while (!over() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  }
  if (!over()) {
    Sleeper sleeper{ready};
    std::unique_lock lock(mutex_);
    sleepers_.push_back(&sleeper);
    ++sleeping_;
    sleeper.woken.wait(lock, over);
    --sleeping_;
    std::erase(sleepers_, &sleeper);
  }
  if (failed_) throw Stopped();
}

// A sleeper counts itself before its last look, so one of the two sees what the other did.
void WorkerGroup::wake() {
  if (sleeping_ == 0) return;
  const std::lock_guard lock(mutex_);
  for (Sleeper* sleeper : sleepers_) {
    if (sleeper->ready()) sleeper->woken.notify_one();
  }
}

}  // namespace rowsort
