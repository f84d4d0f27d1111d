#include "base/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <exception>
#include <system_error>
#include <utility>

namespace rowsort {
namespace {

// A new thread is often queued behind its parent, above all in a virtual machine, and an idle CPU
// takes it only at the next tick, milliseconds later. This moves it at once, and leaves it
// unpinned.
void move_off_this_cpu(std::jthread& thread) {
  cpu_set_t allowed;
  const int cpu = sched_getcpu();
  if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(cpu, &others);
  if (pthread_setaffinity_np(thread.native_handle(), sizeof others, &others) != 0) return;
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

struct Task::State {
  ThreadPool& pool;
  ThreadPool::Work work;
  bool has_begun = false;
  bool has_ended = false;
  std::exception_ptr failure{};
};

void Task::Drop::operator()(State* state) const {
  const std::unique_ptr<State> owned(state);
  ThreadPool& pool = state->pool;
  std::unique_lock lock(pool.mutex_);
  if (state->has_begun) {
    pool.task_ended_.wait(lock, [&] { return state->has_ended; });
  } else {
    std::erase(pool.queue_, state);
  }
}

bool Task::poll() {
  if (!state_) return true;
  ThreadPool& pool = state_->pool;
  std::unique_lock lock(pool.mutex_);
  if (pool.threads_.empty() && !state_->has_begun) pool.run(*state_, 0, lock);
  return state_->has_ended;
}

void Task::wait() {
  if (!state_) return;
  const auto state = std::move(state_);
  ThreadPool& pool = state->pool;
  std::unique_lock lock(pool.mutex_);
  if (!state->has_begun) pool.run(*state, 0, lock);
  while (!state->has_ended && !pool.queue_.empty()) pool.run(*pool.queue_.front(), 0, lock);
  pool.task_ended_.wait(lock, [&] { return state->has_ended; });
  if (state->failure) std::rethrow_exception(state->failure);
}

unsigned ThreadPool::grow(unsigned threads) {
  try {
    while (threads_.size() < threads && !was_refused_) {
      const auto number = static_cast<unsigned>(threads_.size() + 1);
      move_off_this_cpu(threads_.emplace_back([this, number] { serve(number); }));
    }
  } catch (const std::system_error&) {
    was_refused_ = true;
  }
  return static_cast<unsigned>(threads_.size());
}

Task ThreadPool::submit(Work work) {
  Task task;
  task.state_.reset(new Task::State{*this, std::move(work)});
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back(task.state_.get());
  }
  task_queued_.notify_one();
  return task;
}

void ThreadPool::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  task_queued_.notify_all();
}

void ThreadPool::serve(unsigned thread) {
  Lock lock(mutex_);
  while (true) {
    task_queued_.wait(lock, [&] { return is_closed_ || !queue_.empty(); });
    if (queue_.empty()) return;
    run(*queue_.front(), thread, lock);
  }
}

void ThreadPool::run(Task::State& task, unsigned thread, Lock& lock) {
  queue_.erase(std::ranges::find(queue_, &task));
  task.has_begun = true;
  lock.unlock();
  try {
    task.work(thread);
  } catch (...) {
    task.failure = std::current_exception();
  }
  lock.lock();
  task.has_ended = true;
  task_ended_.notify_one();
}

}  // namespace rowsort
