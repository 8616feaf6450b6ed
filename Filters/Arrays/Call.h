// One call of a function of vtkwinnow.arrays: its arguments, its driver and its results.
#pragma once

#include <winnow/Driver.h>
#include <winnow/Tensor.h>

#include <algorithm>
#include <string>
#include <variant>

namespace vtkwinnow
{

class ArrayCall
{
public:
  using Result = std::variant<winnow::Id, winnow::Tensor>;

  /// Runs the work where the arrays are; for those of the host, on the backend that suits it.
  /// It may run twice, and then starts with no results again.
  void Do(winnow::Workload workload, const std::function<void(winnow::Context&)>& work);

  /// Flatten, with any copy kept until the call's work is done.
  winnow::Array Read(const winnow::Tensor& tensor, int components = 1);
  /// One of Arrays, if it is there, with its values in the order of the memory of `first`. Throws
  /// unless it has that shape, and then a last axis of `components` unless that is 0.
  winnow::Array ReadBeside(
    std::size_t place, const winnow::Tensor& first, const char* name, int components = 0);

  /// Adds a result, and moves it to where the caller's arrays are. It must own its values, and
  /// share them with no input. Without a shape it has a row for each tuple.
  void Give(winnow::Context& context, winnow::Array array, std::vector<winnow::Id> shape = {});
  void Give(winnow::Id number) { this->Results.emplace_back(number); }

  bool Has(const char* word) const
  {
    return std::find(this->Words.begin(), this->Words.end(), word) != this->Words.end();
  }

  /// Of all the arrays.
  winnow::Location Where = winnow::Location::Host;
  std::optional<winnow::Backend> Backend;
  /// An optional one may be missing.
  std::vector<std::optional<winnow::Tensor>> Arrays;
  std::vector<double> Numbers;
  std::vector<std::string> Words;
  std::vector<Result> Results;

private:
  std::vector<winnow::Array> Inputs;
};

/// The same array, with a cache entry that lets the passes of one call share an upload.
winnow::Array ForOneRun(winnow::Array array);

/// "(2, 3)", for messages.
std::string DescribeShape(const winnow::Tensor& tensor);

/// The functions. Each one's file says which arguments it takes, and what it gives.
void DescribeRegions(ArrayCall& call);
void HistogramOfArray(ArrayCall& call);
void LabelImage(ArrayCall& call);
void MarchingCubes(ArrayCall& call);
void MergeVertices(ArrayCall& call);
void StatisticsOfArray(ArrayCall& call);

}
