#include "Mask.h"

#include "Attributes.h"
#include "Geometry.h"
#include "Run.h"

#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkUnstructuredGrid.h>

#include <cstring>

using winnow::Id;
using winnow::Word;

namespace vtkwinnow
{
namespace
{

/// A byte for each of the low eight bits: 1 where the bit is set.
Word SpreadBits(Word bits)
{
  constexpr Word eachByte = 0x0101010101010101;
  const Word ownBit = ((bits & 0xff) * eachByte) & 0x8040201008040201;
  return (ownBit + 0x7f * eachByte) >> 7 & eachByte;
}

winnow::HostBuffer<std::uint8_t> HideTheRest(
  const winnow::Selection& kept, const std::uint8_t* flags, std::uint8_t hidden)
{
  winnow::HostBuffer<std::uint8_t> output(kept.Items());
  constexpr Id group = sizeof(Word);
  winnow::ForEachSpan(kept.Items(), 4 * winnow::LightGrain,
    [&kept, flags, hidden, bytes = output.data()](winnow::Span span)
    {
      const auto write = [&](Id first, std::size_t count)
      {
        Word eight = 0;
        if (flags)
        {
          std::memcpy(&eight, flags + first, count);
        }
        const auto place = static_cast<Word>(first);
        const Word verdicts = kept.GetWord(static_cast<Id>(place / winnow::WordBits));
        eight |= SpreadBits(~verdicts >> place % winnow::WordBits) * hidden;
        std::memcpy(bytes + first, &eight, count);
      };
      Id first = span.Begin;
      for (; first + group <= span.End; first += group)
      {
        write(first, group);
      }
      if (first < span.End)
      {
        write(first, span.End - first);
      }
    });
  return output;
}

void NoteShared(BlockRun& block)
{
  for (vtkFieldData* fields : { block.Output->GetAttributes(vtkDataObject::POINT),
         block.Output->GetAttributes(vtkDataObject::CELL) })
  {
    for (int index = 0; index < fields->GetNumberOfArrays(); ++index)
    {
      block.Reader.NoteDerived(fields->GetAbstractArray(index), fields->GetAbstractArray(index));
    }
  }
  if (auto* pointSet = vtkPointSet::SafeDownCast(block.Output); pointSet && pointSet->GetPoints())
  {
    block.Reader.NoteDerived(pointSet->GetPoints()->GetData(), pointSet->GetPoints()->GetData());
    block.Reader.NoteDerived(CellsKey(block.Output), CellsKey(block.Input));
  }
}

}

vtkSmartPointer<vtkDataObject> NewMaskOutput(vtkDataObject* input)
{
  return vtk::TakeSmartPointer(input ? input->NewInstance() : vtkUnstructuredGrid::New());
}

void Mask(BlockRun& block, int items, const winnow::Selection& kept, bool passOriginalIds)
{
  const OutputStage stage(block.Context);
  const auto ghosts = block.Reader.ViewGhosts(block.Input->GetAttributes(items), kept.Items());
  const bool onCells = items == vtkDataObject::CELL;
  auto flags =
    HideTheRest(kept, ghosts ? static_cast<const std::uint8_t*>(ghosts->Columns[0]) : nullptr,
      onCells ? std::uint8_t{ vtkDataSetAttributes::HIDDENCELL }
              : std::uint8_t{ vtkDataSetAttributes::HIDDENPOINT });
  block.Output->ShallowCopy(block.Input);
  NoteShared(block);
  block.Output->GetAttributes(items)->AddArray(
    Adopt(std::move(flags), vtkDataSetAttributes::GhostArrayName()));
  if (passOriginalIds)
  {
    AddOriginalIds(block.Output->GetPointData(), Picks::All(block.Input->GetNumberOfPoints()));
  }
  if (passOriginalIds && onCells)
  {
    AddOriginalIds(block.Output->GetCellData(), Picks::All(kept.Items()));
  }
}

}
