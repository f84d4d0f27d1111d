#include "base/worker_group.h"

#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "base/thread_pool.h"

namespace rowsort {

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
  std::unique_lock lock(claim_mutex_);
  // The flag stays set if claim() throws, so that no other thread goes on from half a read.
  while (!failed_ && !std::exchange(has_ended_, true) && worker.claim(tickets_)) {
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
  const std::function<void()> work = [&] { loop(*make_worker()); };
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
