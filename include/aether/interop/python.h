#pragma once

// Python's DLPack protocol, on the C API alone, so that it serves any binding library. Not part of
// <aether/aether.h>. Call these with the GIL held.

#include <Python.h>

#include <aether/interop/dlpack.h>
#include <aether/interop/protocol_stream.h>

namespace aether::python {

/// Thrown when a call into Python failed. Python's own exception is still set, so a binding only
/// has to return to the interpreter.
/// @use{python::Error}
class Error : public std::runtime_error {
 public:
  /// Has a fixed message, and sets no exception in Python.
  Error() : std::runtime_error("aether::python: a Python exception is set") {}
};

namespace detail {

using namespace aether::detail;

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Object = std::unique_ptr<PyObject, Release>;

inline Object owned(PyObject* object) {
  if (object == nullptr) throw Error();
  return Object(object);
}

/// A reference that any thread may drop, with or without the GIL.
inline std::shared_ptr<PyObject> shared_reference(PyObject* object) {
  return {Py_NewRef(object), [](PyObject* held) {
            // Once Python is stopping, only the thread that stops it may go on.
            const bool holds_gil =
                PyGILState_GetThisThreadState() != nullptr && PyGILState_Check() != 0;
            if (Py_IsInitialized() == 0 && !holds_gil) return;
            const PyGILState_STATE before = PyGILState_Ensure();
            Py_DECREF(held);
            PyGILState_Release(before);
          }};
}

/// Lets other threads run Python meanwhile, which a stream's work may be waiting for.
template <class Function>
void without_gil(const Function& function) {
  const std::unique_ptr<PyThreadState, void (*)(PyThreadState*)> restore(PyEval_SaveThread(),
                                                                         PyEval_RestoreThread);
  function();
}

template <class Managed>
inline constexpr bool is_versioned = std::is_same_v<Managed, DLManagedTensorVersioned>;
template <class Managed>
inline constexpr const char* fresh_name = is_versioned<Managed> ? "dltensor_versioned" : "dltensor";
template <class Managed>
inline constexpr const char* used_name =
    is_versioned<Managed> ? "used_dltensor_versioned" : "used_dltensor";

/// A capsule that frees its tensor unless a consumer has renamed it.
template <class Managed>
PyObject* capsule_of(Managed* managed) {
  PyObject* const capsule = PyCapsule_New(managed, fresh_name<Managed>, [](PyObject* self) {
    if (PyCapsule_IsValid(self, fresh_name<Managed>) == 0) return;
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(self, fresh_name<Managed>));
    unused->deleter(unused);
  });
  if (capsule == nullptr) managed->deleter(managed);
  return capsule;
}

template <class Managed>
Tensor consume(PyObject* capsule) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, fresh_name<Managed>));
  if (managed == nullptr || PyCapsule_SetName(capsule, used_name<Managed>) != 0) throw Error();
  return from_dlpack(managed);
}

inline std::pair<int, int> parse_pair(PyObject* tuple, const char* name) {
  std::pair<int, int> pair;
  if (PyTuple_Check(tuple) == 0) {
    PyErr_Format(PyExc_TypeError, "%s must be a tuple of two integers", name);
    throw Error();
  }
  if (PyArg_ParseTuple(tuple, "ii", &pair.first, &pair.second) == 0) throw Error();
  return pair;
}

inline Device parse_device(PyObject* tuple, const char* name) {
  const auto [type, id] = parse_pair(tuple, name);
  return checked_device(name, type, id);
}

/// What `to_python` returns.
struct Exporter {
  struct State {
    Tensor tensor;
    std::optional<StreamRef> producer;
  };

  PyObject base;
  State* state;

  static const State& of(PyObject* self) { return *reinterpret_cast<Exporter*>(self)->state; }

  static PyObject* makeCapsule(const State& state, PyObject* stream, PyObject* max_version,
                               PyObject* dl_device, PyObject* copy) {
    const Device target =
        dl_device == Py_None ? state.tensor.device() : parse_device(dl_device, "dl_device");
    const Device source = state.tensor.device();
    const bool moves = target.type() != source.type() || target.id() != source.id();
    const int wants_copy = PyObject_IsTrue(copy);
    if (wants_copy < 0) throw Error();
    if (moves && copy != Py_None && wants_copy == 0) {
      refuse("__dlpack__",
             {"dl_device is ", target.name(), ", which needs a copy, but copy is False"});
    }
    const bool versioned =
        max_version != Py_None && parse_pair(max_version, "max_version").first >= 1;
    std::optional<std::int64_t> number;
    if (stream != Py_None) number = PyLong_AsLongLong(stream);
    if (PyErr_Occurred() != nullptr) throw Error();
    const Waiter waiter = waiter_for(target, number);

    const bool copies = moves || wants_copy != 0;
    Tensor tensor = state.tensor;
    without_gil([&] {
      if (state.producer)
        order_after(*state.producer, copies ? Waiter{Waiter::Kind::host} : waiter);
      if (copies) tensor = tensor.clone(target);
    });
    if (!versioned) return capsule_of(export_legacy(tensor));
    DLManagedTensorVersioned* const managed = export_versioned(tensor);
    if (copies) managed->flags |= DLPACK_FLAG_BITMASK_IS_COPIED;
    return capsule_of(managed);
  }

  static PyObject* dlpack(PyObject* self, PyObject* arguments, PyObject* keywords) {
    const char* names[] = {"stream", "max_version", "dl_device", "copy", nullptr};
    PyObject* values[] = {Py_None, Py_None, Py_None, Py_None};
    if (PyArg_ParseTupleAndKeywords(arguments, keywords, "|$OOOO:__dlpack__",
                                    const_cast<char**>(names), &values[0], &values[1], &values[2],
                                    &values[3]) == 0) {
      return nullptr;
    }
    try {
      return makeCapsule(of(self), values[0], values[1], values[2], values[3]);
    } catch (const Error&) {
      return nullptr;
    } catch (const std::exception& error) {
      PyErr_SetString(PyExc_BufferError, error.what());
      return nullptr;
    }
  }

  /// Without this, `numpy.asarray` would wrap the object itself in an array.
  static PyObject* asArray(PyObject* self, PyObject* arguments, PyObject* keywords) try {
    const Object numpy = owned(PyImport_ImportModule("numpy"));
    const Object shared = owned(PyObject_CallMethod(numpy.get(), "from_dlpack", "O", self));
    const Object convert = owned(PyObject_GetAttrString(shared.get(), "__array__"));
    return PyObject_Call(convert.get(), arguments, keywords);
  } catch (const Error&) {
    return nullptr;
  }

  static PyObject* dlpackDevice(PyObject* self, PyObject*) {
    const Device device = of(self).tensor.device();
    return Py_BuildValue("ii", static_cast<int>(device.type()), device.id());
  }

  static void destroy(PyObject* self) {
    State* const state = reinterpret_cast<Exporter*>(self)->state;
    PyTypeObject* const type = Py_TYPE(self);
    without_gil([&] { state->producer.reset(); });  // The last copy of a Stream waits for its work.
    delete state;
    PyObject_Free(self);
    Py_DECREF(type);
  }

  static PyTypeObject* type() {
    static PyMethodDef methods[] = {
        {"__dlpack__", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(dlpack)),
         METH_VARARGS | METH_KEYWORDS, "Export the data as a DLPack capsule."},
        {"__array__", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(asArray)),
         METH_VARARGS | METH_KEYWORDS, "The data as a NumPy array."},
        {"__dlpack_device__", dlpackDevice, METH_NOARGS, "The DLPack device type and number."},
        {}};
    static PyType_Slot slots[] = {
        {Py_tp_methods, methods}, {Py_tp_dealloc, reinterpret_cast<void*>(destroy)}, {}};
    static PyType_Spec specification{"aether.Tensor", sizeof(Exporter), 0,
                                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    static PyObject* made = nullptr;  // The GIL guards it.
    if (made == nullptr) made = owned(PyType_FromSpec(&specification)).release();
    return reinterpret_cast<PyTypeObject*>(made);
  }

  static PyObject* make(State state) {
    auto held = std::make_unique<State>(std::move(state));
    PyObject* const self = owned(PyType_GenericAlloc(type(), 0)).release();
    reinterpret_cast<Exporter*>(self)->state = held.release();
    return self;
  }
};

}  // namespace detail

/// A new reference to an object that shares an Array, a view or a Tensor with Python, as
/// `to_tensor` gives it. It has `__dlpack__` and `__dlpack_device__`, so pass it to
/// `numpy.from_dlpack` or `torch.from_dlpack`.
/// @needs What `to_tensor` needs. The GIL is held (unchecked).
/// @throws Error if Python cannot make the object.
/// @use{python::share}
template <class Source>
PyObject* to_python(Source&& source) {
  return detail::Exporter::make({to_tensor(std::forward<Source>(source)), {}});
}

/// As `to_python`, for data that `producer` is still writing. Each consumer is made to wait for
/// a Stream's work. A Kokkos instance, which the object might outlive, is waited for now, with the
/// GIL released.
/// @use{python::to_python}
template <class Source>
PyObject* to_python(Source&& source, const StreamRef& producer) {
  Tensor tensor = to_tensor(std::forward<Source>(source), producer);
  if (detail::StreamAccess::reportsAtSync(producer)) {
    return detail::Exporter::make({std::move(tensor), producer});
  }
  detail::without_gil([&] { producer.sync(); });
  return detail::Exporter::make({std::move(tensor), {}});
}

/// As `to_python`, for a view of memory that belongs to the Python object `owner`. It takes a
/// reference of its own, so `owner` lives for as long as any consumer has the elements.
/// @needs `owner` is not null.
/// @use{python::to_python_owner}
template <detail::AnyView Source, std::same_as<PyObject> Owner>
PyObject* to_python(const Source& view, Owner* owner, const StreamRef& producer = {}) {
  if (owner == nullptr) detail::refuse("python::to_python", {"the owner is null"});
  return python::to_python(to_tensor(view, detail::shared_reference(owner), producer), producer);
}

/// A Tensor that shares, and keeps alive, the memory of any Python object with `__dlpack__`. Work
/// on `stream`, or else on the default instance, is ordered after the producer's.
/// @needs A tensor that `from_dlpack` takes. The GIL is held (unchecked).
/// @throws Error if the object has no `__dlpack__`, or a call to it fails.
/// @use{python::from_python}
inline Tensor from_python(PyObject* object, const aether::StreamRef& stream = {}) {
  using detail::owned;
  if (PyObject_HasAttrString(object, "__dlpack__") == 0) {
    PyErr_Format(PyExc_TypeError, "%R has no __dlpack__ method", Py_TYPE(object));
    throw Error();
  }
  const Device device = detail::parse_device(
      owned(PyObject_CallMethod(object, "__dlpack_device__", nullptr)).get(), "__dlpack_device__");
  const auto number = detail::protocol_stream(device, stream);
  const auto method = owned(PyObject_GetAttrString(object, "__dlpack__"));
  const auto none = owned(PyTuple_New(0));
  const auto keywords = owned(Py_BuildValue(
      "{s:N,s:(ii)}", "stream", number ? PyLong_FromLongLong(*number) : Py_NewRef(Py_None),
      "max_version", DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION));
  PyObject* result = PyObject_Call(method.get(), none.get(), keywords.get());
  if (result == nullptr && PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
    PyErr_Clear();  // A producer from before DLPack 1.0.
    if (PyDict_DelItemString(keywords.get(), "max_version") != 0) throw Error();
    result = PyObject_Call(method.get(), none.get(), keywords.get());
  }
  const auto capsule = owned(result);
  return PyCapsule_IsValid(result, detail::fresh_name<DLManagedTensor>) != 0
             ? detail::consume<DLManagedTensor>(result)
             : detail::consume<DLManagedTensorVersioned>(result);
}

}  // namespace aether::python
