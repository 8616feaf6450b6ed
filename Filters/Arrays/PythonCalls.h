// The few calls of Python's stable ABI that capsules need. They are looked up in the running
// interpreter, so that this library neither includes nor links to Python.
#pragma once

#include <winnow/Fork.h>

#include <dlfcn.h>

#include <cstddef>

namespace vtkwinnow
{

struct Python
{
  static const Python& Get()
  {
    return winnow::Once([] { return Python(); });
  }

  template <typename Signature>
  static Signature* Find(const char* name)
  {
    return reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name));
  }

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name.
#define WINNOW_PYTHON_CALL(member, name, Signature)                                                \
  decltype(Find<Signature>("")) member = Find<Signature>(name)
  // NOLINTEND(bugprone-macro-parentheses)
  WINNOW_PYTHON_CALL(NewCapsule, "PyCapsule_New", void*(void*, const char*, void (*)(void*)));
  WINNOW_PYTHON_CALL(IsCapsule, "PyCapsule_IsValid", int(void*, const char*));
  WINNOW_PYTHON_CALL(ContentOf, "PyCapsule_GetPointer", void*(void*, const char*));
  WINNOW_PYTHON_CALL(Rename, "PyCapsule_SetName", int(void*, const char*));
  WINNOW_PYTHON_CALL(NewTuple, "PyTuple_New", void*(std::ptrdiff_t));
  WINNOW_PYTHON_CALL(SizeOf, "PyTuple_Size", std::ptrdiff_t(void*));
  WINNOW_PYTHON_CALL(GetItem, "PyTuple_GetItem", void*(void*, std::ptrdiff_t));
  WINNOW_PYTHON_CALL(SetItem, "PyTuple_SetItem", int(void*, std::ptrdiff_t, void*));
  WINNOW_PYTHON_CALL(NewInteger, "PyLong_FromLongLong", void*(long long));
  WINNOW_PYTHON_CALL(NewBytes, "PyBytes_FromString", void*(const char*));
  WINNOW_PYTHON_CALL(FreeGil, "PyEval_SaveThread", void*());
  WINNOW_PYTHON_CALL(TakeGil, "PyEval_RestoreThread", void(void*));
#undef WINNOW_PYTHON_CALL
  void* None = dlsym(RTLD_DEFAULT, "_Py_NoneStruct");
};

}
