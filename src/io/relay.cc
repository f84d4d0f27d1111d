#include "io/relay.h"

#include <system_error>

namespace rowsort::io {

std::span<char> Relay::room() {
  Bytes& block = filling();
  block.reserve(kBlock);
  return {block.end(), kBlock - block.size()};
}

void Relay::extend(std::size_t size) {
  Bytes& block = filling();
  block.end_at(block.end() + size);
  if (block.size() == kBlock) send();
}

void Relay::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::span<char> free = room();
    const std::size_t size = bytes.copy(free.data(), free.size());
    bytes.remove_prefix(size);
    extend(size);
  }
}

void Relay::finish() {
  wait_until_at_most(0);
  stop();
  overlap_ = false;
  if (!filling().empty()) send();
}

void Relay::send() {
  if (overlap_ && !thread_.joinable()) {
    try {
      thread_ = std::thread(&Relay::serve, this);
    } catch (const std::system_error&) {
      overlap_ = false;  // at the limit on threads, the caller does the work
    }
  }
  if (overlap_) {
    {
      const std::lock_guard lock(mutex_);
      ++sent_;
    }
    changed_.notify_one();
    wait_until_at_most(kSlots - 1);
  } else {
    sink_(filling().view());
  }
  filling().clear();
}

void Relay::wait_until_at_most(std::size_t pending) {
  std::unique_lock lock(mutex_);
  const auto ready = [&] { return failure_ || sent_ - served_ <= pending; };
  while (!changed_.wait_for(lock, Monitor::kPollInterval, ready)) {
    lock.unlock();
    if (monitor_ != nullptr) monitor_->poll();
    lock.lock();
  }
  if (failure_) std::rethrow_exception(failure_);
}

void Relay::serve() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return stopping_ || served_ < sent_; });
    if (stopping_) return;
    lock.unlock();
    std::exception_ptr failure;
    try {
      sink_(slots_[served_ % kSlots].view());
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = std::move(failure);
    ++served_;
    changed_.notify_one();
  }
}

void Relay::stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

}  // namespace rowsort::io
