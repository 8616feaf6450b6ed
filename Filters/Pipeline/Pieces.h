// What the pieces of a mesh share, for the filters that make one block of each.
#pragma once

#include "../Bridge/Block.h"
#include "../Read/SharedPoints.h"

#include <winnow/GatherMap.h>

class vtkAlgorithm;
class vtkInformation;

namespace vtkwinnow
{

class Run;

/// The filters and the source that an input comes from, the nearest first.
std::vector<vtkAlgorithm*> Upstream(vtkInformation* inputInfo);

/// Asks the input for a further layer of ghost cells, if a piece of it is wanted.
void RequestGhostLayer(vtkInformation* inputInfo, vtkInformation* outputInfo);

/// The run's ranks, where only they can tell which points, or faces, a piece shares; otherwise this
/// rank alone. It goes by the pipeline and the type of data, so every rank gives the same answer.
winnow::Ranks RanksToAsk(const Run& run, bool aboutFaces);

/// Listed points have no extent to tell who owns them, so this flags a lattice's before it goes.
/// Blocks are known by their Index.
class Pieces
{
public:
  /// Collective over RanksToAsk, so it must come before all that can throw on one rank.
  explicit Pieces(const Run& run);
  /// Collective. `standIns` is empty, or has for each leaf what takes its place, or null.
  Pieces(const Run& run, winnow::Ranks ranks, const std::vector<vtkDataSet*>& standIns = {});

  /// Before its points are written: has an image compute them as the other pieces do.
  void Align(Block& block) const;
  /// After its arrays are carried: flags those of the output's points that another piece owns.
  void FlagDuplicates(Block& block, const winnow::GatherMap& points) const;
  /// The flags of all points of a leaf; no array if its own stand.
  const winnow::Array& GhostsOf(std::size_t index) const { return this->Ghosts[index]; }

  /// For each leaf. It has no Data unless there may be other pieces of its mesh.
  const std::vector<Piece>& OfLeaves() const { return this->Shared; }
  const winnow::Ranks& GetRanks() const { return this->Ranks; }

private:
  void FindShared(vtkDataObject* input, const std::vector<Leaf>& leaves);
  void FlagLattices();

  winnow::Ranks Ranks;
  std::vector<Piece> Shared;
  std::vector<winnow::Array> Ghosts;
};

}
