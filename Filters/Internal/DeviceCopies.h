// KeepOnDevice: which VTK arrays have a copy on the device, or can be made there from another.
// A record belongs to one array as part of one data set, and goes as soon as either is modified or
// deleted. Thread-safe.
#pragma once

#include <winnow/Residence.h>

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <memory>

class vtkDataObject;

namespace vtkwinnow
{

struct Record;

/// One array can stand for several copies: a component of it (0 and up), or one of these.
enum Part : int
{
  WholeArray = -1,
  /// These are filed under the connectivity array, or under a structured grid itself.
  MeshCells = -2,
  MeshCellTypes = -3,
  MeshCellKinds = -4,
  MeshPoints = -5,
  /// Ghost flags that were saved in another type.
  AsBytes = -6
};

struct Sighting
{
  vtkObject* Object;
  vtkDataObject* Holder;
  /// The last time that the holder, or anything else that the copy depends on, was modified.
  vtkMTimeType Changed;
  /// The holder is a Winnow filter's output, or the pipeline's untouched copy of one.
  bool FromWinnow;
};

/// The record that is still valid, or a new one.
std::shared_ptr<Record> FindRecord(const Sighting& sighting);

/// How an output array came to be.
struct Derivation
{
  vtkSmartPointer<vtkObject> Object;
  std::shared_ptr<Record> Source;
  winnow::Id SourceTuples = 0;
  /// The flags that it was gathered through. Null if it is the very data of Source.
  std::shared_ptr<winnow::Residence> Selected;
  /// For new cells, in place of a source.
  std::shared_ptr<winnow::Residence> Cells;
};

/// Call it once the holder is complete, since modifying the holder drops the record.
void RecordOutput(const Derivation& derivation, vtkDataObject* holder);

struct Whereabouts
{
  std::shared_ptr<winnow::Residence> Home;
  /// If Home is empty and the array can be gathered on the device: with the source as its Object.
  Derivation From;
};

Whereabouts Locate(const std::shared_ptr<Record>& record, int part);

}
