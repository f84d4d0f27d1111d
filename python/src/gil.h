// Taking the GIL in a way that lets Python exit while a daemon thread sorts.
//
// Before 3.14, an exiting Python ends any thread that asks for the GIL with pthread_exit(), and
// unwinding through the engine or nanobind aborts the process. Here the thread sleeps instead.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>

namespace rowsort::python {

[[noreturn]] inline void sleep_until_exit() {
  while (true) pause();
}

// `function` is one of Python's C API. If a C++ exception escapes another module through it, the
// interpreter cannot go on.
template <class Function, class... Arguments>
auto outlive_python(Function function, Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (const std::exception&) {
    std::terminate();
  } catch (...) {
    sleep_until_exit();
  }
}

// Holds the GIL for its lifetime, on any thread.
class HeldGil {
 public:
  HeldGil() {
    if (Py_IsInitialized() == 0 && PyGILState_GetThisThreadState() == nullptr) sleep_until_exit();
    state_ = outlive_python(PyGILState_Ensure);
  }
  HeldGil(const HeldGil&) = delete;
  HeldGil& operator=(const HeldGil&) = delete;
  ~HeldGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

// Gives up the GIL for its lifetime.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() { outlive_python(PyEval_RestoreThread, state_); }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(const Work& work) {
  const ReleasedGil no_gil;
  return work();
}

// Python code gives up the GIL and asks for it again as it runs.
inline nanobind::object call_python(nanobind::handle function, nanobind::handle argument) {
  PyObject* result =
      outlive_python(PyObject_CallFunctionObjArgs, function.ptr(), argument.ptr(), nullptr);
  if (result == nullptr) throw nanobind::python_error();
  return nanobind::steal(result);
}

}  // namespace rowsort::python
