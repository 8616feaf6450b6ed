// Times a Viskores filter from host arrays to host arrays, and prints the times as JSON.
//
//   WinnowViskoresPeer --viskores-device=Cuda KEY=VALUE...
//
//   job=threshold lower=X upper=X | job=threshold-surface lower=X upper=X | job=surface |
//   job=merge tolerance=X | job=histogram bins=N
//   side=N                                   an image of N^3 points in the unit cube, or
//   points=FILE connectivity=FILE corners=N  triangles (3), tetrahedra (4) or hexahedra (8)
//   double-points=FILE                       in place of points
//   f=FILE, v=FILE, cell-f=FILE              optional scalar and vector point arrays, and cell
//   array repeat=N budget=SECONDS                  a series of runs ends at whichever comes first
//
// Files hold raw float32 values; int64 for the connectivity, float64 for double-points and cell-f.

#include <viskores/Version.h>
#include <viskores/cont/ArrayHandleBasic.h>
#include <viskores/cont/CellSetExplicit.h>
#include <viskores/cont/CellSetSingleType.h>
#include <viskores/cont/DataSet.h>
#include <viskores/cont/DataSetBuilderUniform.h>
#include <viskores/cont/Initialize.h>
#include <viskores/filter/clean_grid/CleanGrid.h>
#include <viskores/filter/density_estimate/Histogram.h>
#include <viskores/filter/entity_extraction/ExternalFaces.h>
#include <viskores/filter/entity_extraction/Threshold.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{
using viskores::cont::DataSet;
using Arguments = std::map<std::string, std::string>;

const std::string& Text(const Arguments& arguments, const std::string& key)
{
  const auto found = arguments.find(key);
  if (found == arguments.end())
  {
    throw std::invalid_argument("the argument " + key + "= is missing");
  }
  return found->second;
}

double Number(const Arguments& arguments, const std::string& key)
{
  return std::stod(Text(arguments, key));
}

/// A file's contents in pageable memory, as a VTK array's would be.
class MappedFile
{
public:
  explicit MappedFile(const std::string& path)
    : Bytes(std::filesystem::file_size(path))
  {
    const int file = open(path.c_str(), O_RDWR);
    this->Data =
      mmap(nullptr, this->Bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
    close(file);
    if (this->Data == MAP_FAILED)
    {
      throw std::runtime_error("cannot map " + path);
    }
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(this->Data, this->Bytes); }

  /// A new handle, of which the device has no copy.
  template <typename T>
  viskores::cont::ArrayHandleBasic<T> Wrap() const
  {
    return viskores::cont::make_ArrayHandle(static_cast<const T*>(this->Data),
      static_cast<viskores::Id>(this->Bytes / sizeof(T)), viskores::CopyFlag::Off);
  }

private:
  std::size_t Bytes;
  void* Data = nullptr;
};

using Files = std::map<std::string, MappedFile>;

DataSet MakeInput(const Arguments& arguments, const Files& files)
{
  DataSet input;
  if (files.count("connectivity") != 0)
  {
    using Points = viskores::cont::UnknownArrayHandle;
    const Points points = files.count("points") != 0
      ? Points(files.at("points").Wrap<viskores::Vec3f_32>())
      : Points(files.at("double-points").Wrap<viskores::Vec3f_64>());
    const int corners = std::stoi(Text(arguments, "corners"));
    const std::map<int, viskores::UInt8> shapes{ { 3, viskores::CELL_SHAPE_TRIANGLE },
      { 4, viskores::CELL_SHAPE_TETRA }, { 8, viskores::CELL_SHAPE_HEXAHEDRON } };
    viskores::cont::CellSetSingleType<> cells;
    cells.Fill(points.GetNumberOfValues(), shapes.at(corners), corners,
      files.at("connectivity").Wrap<viskores::Id>());
    input.AddCoordinateSystem(viskores::cont::CoordinateSystem("points", points));
    input.SetCellSet(cells);
  }
  else
  {
    const viskores::Id side = std::stoi(Text(arguments, "side"));
    input = viskores::cont::DataSetBuilderUniform::Create(viskores::Id3(side),
      viskores::Vec3f(0.0F), viskores::Vec3f(1.0F / static_cast<float>(side - 1)));
  }
  if (files.count("f") != 0)
  {
    input.AddPointField("f", files.at("f").Wrap<float>());
  }
  if (files.count("v") != 0)
  {
    input.AddPointField("v", files.at("v").Wrap<viskores::Vec3f_32>());
  }
  if (files.count("cell-f") != 0)
  {
    input.AddCellField("f", files.at("cell-f").Wrap<double>());
  }
  return input;
}

DataSet Execute(const Arguments& arguments, const DataSet& input)
{
  const std::string& job = Text(arguments, "job");
  if (job == "histogram")
  {
    viskores::filter::density_estimate::Histogram histogram;
    histogram.SetActiveField("f");
    histogram.SetNumberOfBins(std::stoi(Text(arguments, "bins")));
    histogram.SetFieldsToPass(viskores::filter::FieldSelection::Mode::None);
    histogram.SetPassCoordinateSystems(false);
    return histogram.Execute(input);
  }

  viskores::filter::clean_grid::CleanGrid clean;
  clean.SetCompactPointFields(true);
  clean.SetRemoveDegenerateCells(false);
  if (job == "merge")
  {
    // The fast mode tests no distance, and leaves close points apart across its bins' borders.
    const double tolerance = Number(arguments, "tolerance");
    clean.SetTolerance(tolerance);
    clean.SetToleranceIsAbsolute(true);
    clean.SetFastMerge(tolerance == 0);
    return clean.Execute(input);
  }
  viskores::filter::entity_extraction::ExternalFaces surface;
  surface.SetCompactPoints(true);
  if (job == "surface")
  {
    return surface.Execute(input);
  }
  if (job == "threshold" || job == "threshold-surface")
  {
    viskores::filter::entity_extraction::Threshold threshold;
    threshold.SetActiveField("f");
    threshold.SetThresholdBetween(Number(arguments, "lower"), Number(arguments, "upper"));
    threshold.SetAllInRange(true);
    clean.SetMergePoints(false);
    const DataSet kept = threshold.Execute(input);
    return job == "threshold" ? clean.Execute(kept) : surface.Execute(kept);
  }
  throw std::invalid_argument("unknown job " + job);
}

void Download(const viskores::cont::UnknownArrayHandle& array)
{
  using Types = viskores::List<float, double, viskores::Vec3f_32, viskores::Vec3f_64, viskores::Id,
    viskores::UInt8>;
  array.CastAndCallForTypes<Types, viskores::cont::StorageListBasic>(
    [](const auto& values) { values.SyncControlArray(); });
}

void Download(const DataSet& output)
{
  for (viskores::IdComponent field = 0; field < output.GetNumberOfFields(); ++field)
  {
    Download(output.GetField(field).GetData());
  }
  using Cells = viskores::cont::CellSetExplicit<>;
  if (output.GetNumberOfCells() > 0)
  {
    const auto cells = output.GetCellSet().AsCellSet<Cells>();
    const viskores::TopologyElementTagCell visit;
    const viskores::TopologyElementTagPoint incident;
    Download(cells.GetShapesArray(visit, incident));
    Download(cells.GetOffsetsArray(visit, incident));
    Download(cells.GetConnectivityArray(visit, incident));
  }
}

/// A JSON list of the times, in ms, of runs on the inputs that `nextInput` gives.
template <typename NextInput>
std::string TimeSeries(const Arguments& arguments, NextInput nextInput)
{
  const int repeat = std::stoi(Text(arguments, "repeat"));
  double secondsLeft = Number(arguments, "budget");
  std::string times;
  for (int run = 0; run < repeat && secondsLeft > 0; ++run)
  {
    const DataSet input = nextInput();
    const auto start = std::chrono::steady_clock::now();
    const DataSet output = Execute(arguments, input);
    Download(output);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    times += (run == 0 ? "" : ", ") + std::to_string(1e3 * time.count());
    secondsLeft -= time.count();
  }
  return "[" + times + "]";
}

/// JSON members that tell what was computed, for the caller to check.
std::string Describe(const Arguments& arguments, const DataSet& output)
{
  if (Text(arguments, "job") != "histogram")
  {
    return R"("points": )" + std::to_string(output.GetNumberOfPoints()) + R"(, "cells": )" +
      std::to_string(output.GetNumberOfCells());
  }
  viskores::cont::ArrayHandle<viskores::Id> bins;
  output.GetField("histogram").GetData().AsArrayHandle(bins);
  const auto counts = bins.ReadPortal();
  viskores::Id total = 0;
  for (viskores::Id bin = 0; bin < counts.GetNumberOfValues(); ++bin)
  {
    total += counts.Get(bin);
  }
  return R"("counted": )" + std::to_string(total);
}

void Report(const Arguments& arguments)
{
  Files files;
  for (const char* key : { "points", "double-points", "connectivity", "f", "v", "cell-f" })
  {
    if (arguments.count(key) != 0)
    {
      files.try_emplace(key, arguments.at(key));
    }
  }
  // This untimed run starts the device, loads the kernels and uploads the warm series' input.
  DataSet uploaded = MakeInput(arguments, files);
  const std::string description = Describe(arguments, Execute(arguments, uploaded));
  const std::string cold = TimeSeries(arguments, [&] { return MakeInput(arguments, files); });
  const std::string warm = TimeSeries(arguments, [&] { return uploaded; });
  std::cout << R"({"version": ")" << VISKORES_VERSION_FULL << R"(", "output": {)" << description
            << R"(}, "cold_ms": )" << cold << R"(, "warm_ms": )" << warm << "}\n";
}
}

int main(int argc, char* argv[])
{
  try
  {
    viskores::cont::Initialize(argc, argv, viskores::cont::InitializeOptions::RequireDevice);
    Arguments arguments;
    for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc))
    {
      const std::size_t sign = word.find('=');
      arguments[word.substr(0, sign)] = word.substr(sign + 1);
    }
    Report(arguments);
    return 0;
  }
  catch (const std::exception& error)
  {
    std::cerr << "WinnowViskoresPeer: " << error.what() << '\n';
    return 1;
  }
}
