// Which Winnow filter stands in for each stock filter, and on what terms.
#pragma once

#include <vtkSmartPointer.h>

#include <map>
#include <string>

class vtkAlgorithm;
class vtkDataObject;
class vtkWinnowFilter;

struct StandIn
{
  const char* Proxy;
  const char* StockClass;
  vtkSmartPointer<vtkWinnowFilter> (*New)();
  /// Runs once the options are copied. Returns why stock's result would differ, or nothing.
  std::string (*Prepare)(vtkWinnowFilter* filter, vtkDataObject* input) = nullptr;
  /// Gives the output the form of stock's.
  void (*Finish)(vtkDataObject* output) = nullptr;
  /// Winnow's setters that have another name than stock's.
  std::map<std::string, std::string> Renamed = {};
};

/// Null for another filter.
const StandIn* FindStandIn(vtkAlgorithm* stock);
