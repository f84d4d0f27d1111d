// The one loop in which threads share ordered work, and how they wait for each other.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace rowsort {

// One thread's part in a WorkerGroup.
class Worker {
 public:
  virtual ~Worker() = default;

  // One thread at a time: takes the next item. Once one has returned false or thrown, none is
  // called again.
  virtual bool claim(std::uint64_t ticket) = 0;
  // In parallel. Tickets count the items from 0.
  virtual void work(std::uint64_t ticket) = 0;
  virtual void leave(std::uint64_t /*tickets*/) {}
};

// Threads that work on one job, wait for each other, and stop together if one throws.
class WorkerGroup {
 public:
  // Once: runs a worker on each of up to `threads` threads, the caller's among them. Rethrows the
  // first exception.
  void run(unsigned threads, const std::function<std::unique_ptr<Worker>()>& make_worker);

  // Returns once `ready`, which reads only atomics, is true. Whoever makes it so calls wake(),
  // which asks each sleeper's `ready` and wakes only those.
  // Unwinds the worker instead if another has thrown.
  void await(const std::function<bool()>& ready);
  void wake();

 private:
  struct Stopped {};

  void loop(Worker& worker);
  void guard(const std::function<void()>& work) noexcept;

  std::mutex claim_mutex_;
  std::uint64_t tickets_ = 0;
  bool has_ended_ = false;

  struct Sleeper {
    const std::function<bool()>& ready;
    std::condition_variable woken{};
  };

  std::mutex mutex_;
  std::vector<Sleeper*> sleepers_;
  std::atomic<unsigned> sleeping_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

// Calls `work` for each index below `count`, on up to `threads` threads. Rethrows as run() does.
void for_each_index(std::size_t count, unsigned threads,
                    const std::function<void(std::size_t index)>& work);

// Lets a group's workers through one at a time, in the order of their tickets.
class Sequencer {
 public:
  explicit Sequencer(WorkerGroup& workers) : workers_(workers) {}

  [[nodiscard]] bool has_reached(std::uint64_t ticket) const { return now_ >= ticket; }
  void await(std::uint64_t ticket) {
    workers_.await([&] { return has_reached(ticket); });
  }
  void pass() {
    ++now_;
    workers_.wake();
  }
  [[nodiscard]] std::uint64_t now() const { return now_; }

 private:
  WorkerGroup& workers_;
  std::atomic<std::uint64_t> now_ = 0;
};

}  // namespace rowsort
