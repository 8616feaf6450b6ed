// What any one cell becomes, in any task.
#pragma once

#include "Bands.h"
#include "FlatCells.h"
#include "Polyhedra.h"

WINNOW_NAMESPACE_BEGIN

struct Cutter
{
  using Cell = CutCells::Cell;
  using Task = CutBatch::Task;

  WINNOW_HD void operator()(Id item) const
  {
    const CutBatch& batch = this->Batch;
    const Id source = batch.Ids.Get(item);
    const Id id = batch.AreFacets ? item : source;
    const int bits = batch.Cases.size() > 0 ? batch.Cases.Get(item) : 0;
    CellWriter output(this->Output, item, source);
    if (!batch.AreFacets)
    {
      batch.Cells.PrefetchAfter(batch.Ids, item, batch.Count);
    }
    if (bits == NoCase || output.IsIdle() ||
      (batch.Present.size() > 0 && !IsFlagged(batch.Present, source)))
    {
      output.Finish();
      return;
    }
    if (batch.Does == Task::Copy)
    {
      this->Copy(id, output);
      output.Finish();
      return;
    }
    const Cell cell = batch.Cells.Read(id);
    if (batch.Does == Task::Fan)
    {
      this->Fan(id, cell, output);
    }
    else if (batch.Does == Task::Contour)
    {
      this->Contour(id, cell, bits, output);
    }
    else if (bits == 0 && batch.Does == Task::Caps)
    {
      if (cell.Dimension == 3 && !batch.IsFlat(id))
      {
        PolyhedronCaps caps(batch, id, { batch.Lower, false, output });
        caps.MakeHubs(output);
        caps.Add(batch.Reverses, output);
      }
    }
    else if (bits == 0)
    {
      cell.Dimension == 3 ? ClipPolyhedron(batch, id, cell, output)
                          : this->ClipFlatCell(cell, output);
    }
    else if (batch.Upper.Exists())
    {
      SolidBand::Run(batch, cell, bits, batch.UpperCases.Get(item), output);
    }
    else
    {
      CaseClipper::Run(batch, cell, bits, output);
    }
    output.Finish();
  }

  WINNOW_OUTLINED void Copy(Id id, CellWriter& output) const
  {
    const CutCells& cells = this->Batch.Cells;
    const CellType type = cells.TypeOf(id);
    const bool hasFaces = type == CellType::Polyhedron && cells.ListsFaces(id);
    for (Id number = 0; hasFaces && number < cells.SolidOf(id).Count(); ++number)
    {
      const auto face = cells.SolidOf(id).Face(number);
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        output.AddFaceCorner(face[corner]);
      }
      output.EndFace();
    }
    const Span entries = cells.Corners.Entries(id);
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      output.AddCorner(cells.Corners.Ids.Get(entry));
    }
    if (entries.Size() > 0)
    {
      output.EndCell(type);
    }
  }

  WINNOW_HD void Fan(Id id, const Cell& cell, CellWriter& output) const
  {
    for (Id corner = 2; corner < cell.Size; ++corner)
    {
      output.AddTriangle(cell[0], cell[corner - 1], cell[corner], this->Batch.Reverses);
    }
    if (cell.Size < 3)
    {
      this->Copy(id, output);
    }
  }

  WINNOW_HD void Contour(Id id, const Cell& cell, int bits, CellWriter& output) const
  {
    const CutBatch& batch = this->Batch;
    if (bits > 0)
    {
      CaseContourer::Run(batch, cell, bits, output);
    }
    else if (cell.Dimension < 3)
    {
      ContourFlat(batch, cell, output);
    }
    else
    {
      batch.Lower.LoopsOf(id).ForEachTriangle(LevelNamer{ batch.Lower, false, output },
        [&](Id /*number*/, Word a, Word b, Word c)
        { output.AddTriangle(a, b, c, batch.Reverses); });
    }
  }

  WINNOW_HD void ClipFlatCell(const Cell& cell, CellWriter& output) const
  {
    using Choice = CutBatch::Choice;
    const CutBatch& batch = this->Batch;
    int least = 2;
    int most = 0;
    for (Id corner = 0; corner < cell.Size; ++corner)
    {
      const int stage = batch.StageOf(cell[corner]);
      least = Minimum{}(least, stage);
      most = Maximum{}(most, stage);
    }
    if (batch.Takes != Choice::All &&
      (least < most && IsSplit(batch, cell)) != (batch.Takes == Choice::Split))
    {
      return;
    }
    for (int stage = least; stage <= most; ++stage)
    {
      if (batch.Keeps(stage))
      {
        output.SetStage(stage);
        ClipFlat({ batch, stage, output }, cell, output);
      }
    }
  }

  CutBatch Batch;
  NewCells Output;
};

/// Flags the solids of a batch whose one kept stage has an area and no volume.
struct FlatFinder
{
  WINNOW_HD void operator()(Id item) const
  {
    const CutBatch& batch = this->Batch;
    const Id id = batch.Ids.Get(item);
    const CutCells::Cell cell = batch.Cells.Read(id);
    const int bits = batch.Lower.CaseOf(cell);
    const CellWriter names(this->Names, item, id);
    const int stage = batch.Keeps(0) ? 0 : 1;
    const LevelNamer level{ batch.Lower, false, names };
    bool isFlat = false;
    if (bits > 0)
    {
      Word vertices[CaseVertices];
      isFlat = CutSolid(batch, cell, bits, level, vertices).IsFlatOn(PartOf(stage));
    }
    else if (cell.Dimension == 3)
    {
      const PolyhedronCaps caps(batch, id, level);
      isFlat = PolyhedronPart({ batch, stage, names }, id, cell, &caps).IsFlat();
    }
    if (isFlat)
    {
      SetFlag(this->Flags, id);
    }
  }

  CutBatch Batch;
  NewCells Names;
  WritePortal<Word> Flags;
};

WINNOW_NAMESPACE_END
