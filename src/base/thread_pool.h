// The only code that starts threads. Whatever has work to share owns a pool, so no thread outlives
// a call, and no task waits behind those of another stage.
//
//   ThreadPool pool;
//   pool.grow(1);
//   Task task = pool.submit([&](unsigned /*thread*/) { read(next); });
//   use(current);
//   task.wait();
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace rowsort {

// Work that was given to a pool; or nothing. It must not outlive the pool. To destroy or replace it
// drops the work if that has not begun, and otherwise waits for it and ignores what it threw.
class Task {
 public:
  explicit operator bool() const { return state_ != nullptr; }

  // Whether wait() would return at once. In a pool with no threads it first does the work.
  [[nodiscard]] bool poll();
  // Empties it, and passes on what the work threw. It does the work itself if no thread has begun
  // that, and otherwise the pool's other tasks meanwhile.
  void wait();

 private:
  friend class ThreadPool;
  struct State;
  struct Drop {
    void operator()(State* state) const;
  };

  std::unique_ptr<State, Drop> state_;
};

// Begins tasks in the order of their coming. One thread at a time may use it and its tasks.
class ThreadPool {
 public:
  // `thread` is 0 on the thread that waits, and from 1 up on the pool's own.
  using Work = std::function<void(unsigned thread)>;

  ~ThreadPool() { close(); }

  // Starts threads until it has `threads`, or the system has refused one. Returns how many it has.
  unsigned grow(unsigned threads);
  [[nodiscard]] Task submit(Work work);
  // Lets the threads end once no task is queued, which spares the destructor a wait for them.
  void close();

 private:
  friend class Task;
  using Lock = std::unique_lock<std::mutex>;

  void serve(unsigned thread);
  void run(Task::State& task, unsigned thread, Lock& lock);

  std::mutex mutex_;
  std::condition_variable task_queued_;
  std::condition_variable task_ended_;
  std::deque<Task::State*> queue_;
  bool is_closed_ = false;
  bool was_refused_ = false;
  std::vector<std::jthread> threads_;  // last, so that they end before what they use
};

}  // namespace rowsort
