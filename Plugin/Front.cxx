// What ParaView loads in place of a plugin. It needs no library of ParaView's, so another version
// can load it too, and be told what is wrong instead of which library is missing. It runs on any
// processor.

#include "../Core/Runtime/Processor.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstring>

namespace
{

constexpr const char* LoaderName = "/libvtkRemotingCore-pv";

/// The path of ParaView's loader of plugins, such as .../libvtkRemotingCore-pv5.11.so.1.
const char* FindLoader()
{
  const char* path = "";
  dl_iterate_phdr(
    [](dl_phdr_info* library, std::size_t /*size*/, void* found)
    {
      const bool isLoader = std::strstr(library->dlpi_name, LoaderName) != nullptr;
      *static_cast<const char**>(found) = isLoader ? library->dlpi_name : "";
      return isLoader ? 1 : 0;
    },
    static_cast<void*>(&path));
  return path;
}

/// In the output window, which is all that a user of the GUI sees.
template <typename... Values>
void Report(const char* format, Values... values)
{
  char text[8192];
  std::snprintf(text, sizeof(text), format, values...);
  auto* display = reinterpret_cast<void (*)(const char*)>(
    dlsym(dlopen(FindLoader(), RTLD_LAZY), "_Z31vtkOutputWindowDisplayErrorTextPKc"));
  if (display)
  {
    display(text);
  }
  else
  {
    std::fputs(text, stderr);
  }
}

}

// NOLINTNEXTLINE(readability-identifier-naming): ParaView looks for this name.
extern "C" void* pv_plugin_instance()
{
  if (const char* problem = winnow::WhyNotThisProcessor())
  {
    Report("%s\n", problem);
    return nullptr;
  }
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&FindLoader), &self);
  char running[16] = WINNOW_PARAVIEW_VERSION;
  // Without sscanf, which would tie this file to the C library that it was built with.
  if (const char* name = std::strstr(FindLoader(), LoaderName))
  {
    const char* version = name + std::strlen(LoaderName);
    const auto upToSuffix = static_cast<int>(std::strspn(version, "0123456789.")) - 1;
    std::snprintf(running, sizeof(running), "%.*s", upToSuffix, version);
  }
  if (std::strcmp(running, WINNOW_PARAVIEW_VERSION) != 0)
  {
    Report("%s was built for ParaView %s, but this is ParaView %s. Install or build Winnow for "
           "ParaView %s.\n",
      self.dli_fname, WINNOW_PARAVIEW_VERSION, running, running);
    return nullptr;
  }

  char path[4096];
  std::snprintf(path, sizeof(path), "%s.%s", self.dli_fname, WINNOW_PARAVIEW_VERSION);
  void* plugin = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  if (!plugin)
  {
    Report("%s was built for ParaView %s, but cannot be loaded: %s\n", self.dli_fname,
      WINNOW_PARAVIEW_VERSION, dlerror());
    return nullptr;
  }
  return reinterpret_cast<void* (*)()>(dlsym(plugin, "pv_plugin_instance"))();
}
