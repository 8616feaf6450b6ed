/**
 * @class vtkWinnowConnectivity
 * @brief Finds connected regions of cells; stands in for vtkConnectivityFilter.
 *
 * Regions count from 0 over all blocks, by their lowest cell. Hidden cells do not exist, and
 * duplicate ghosts join others but add to no size. Partitions, AMR levels and ranks always join, so
 * every rank must run the filter.
 */
#ifndef vtkWinnowConnectivity_h
#define vtkWinnowConnectivity_h

#include "vtkWinnowFilter.h"

#include <vtkConnectivityFilter.h> // For the VTK_EXTRACT_ macros

#include <vector> // For members

class vtkPointSet;
class vtkPolyData;
class vtkUnstructuredGrid;

class WINNOWFILTERS_EXPORT vtkWinnowConnectivity : public vtkWinnowFilter
{
public:
  static vtkWinnowConnectivity* New();
  vtkTypeMacro(vtkWinnowConnectivity, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The output, or nullptr if it is of another type.
   */
#ifndef __VTK_WRAP__
  vtkPointSet* GetOutput(int port = 0);
#endif
  vtkPolyData* GetPolyDataOutput();
  vtkUnstructuredGrid* GetUnstructuredGridOutput();
  ///@}

  ///@{
  /**
   * Which regions stay. Until it is set, Extract keeps the largest and Label all. All seeded ones
   * count as one, with the id 0.
   */
  vtkSetClampMacro(
    ExtractionMode, int, VTK_EXTRACT_POINT_SEEDED_REGIONS, VTK_EXTRACT_CLOSEST_POINT_REGION);
  int GetExtractionMode();
  void SetExtractionModeToPointSeededRegions()
  {
    this->SetExtractionMode(VTK_EXTRACT_POINT_SEEDED_REGIONS);
  }
  void SetExtractionModeToCellSeededRegions()
  {
    this->SetExtractionMode(VTK_EXTRACT_CELL_SEEDED_REGIONS);
  }
  void SetExtractionModeToSpecifiedRegions()
  {
    this->SetExtractionMode(VTK_EXTRACT_SPECIFIED_REGIONS);
  }
  void SetExtractionModeToLargestRegion() { this->SetExtractionMode(VTK_EXTRACT_LARGEST_REGION); }
  void SetExtractionModeToAllRegions() { this->SetExtractionMode(VTK_EXTRACT_ALL_REGIONS); }
  void SetExtractionModeToClosestPointRegion()
  {
    this->SetExtractionMode(VTK_EXTRACT_CLOSEST_POINT_REGION);
  }
  const char* GetExtractionModeAsString();
  ///@}

  ///@{
  /**
   * The ids of the points or cells that seed regions, in each block and piece.
   */
  void InitializeSeedList();
  void AddSeed(vtkIdType id);
  void DeleteSeed(vtkIdType id);
  ///@}

  ///@{
  /**
   * The regions to keep, by the ids that they have before RegionIdAssignmentMode sorts them.
   */
  void InitializeSpecifiedRegionList();
  void AddSpecifiedRegion(int id);
  void DeleteSpecifiedRegion(int id);
  ///@}

  ///@{
  /**
   * The point in use that is closest to this one seeds the closest point region.
   */
  vtkSetVector3Macro(ClosestPoint, double);
  vtkGetVector3Macro(ClosestPoint, double);
  ///@}

  ///@{
  /**
   * Only cells whose range of point scalars meets ScalarRange join each other. Off by default.
   */
  vtkSetMacro(ScalarConnectivity, vtkTypeBool);
  vtkGetMacro(ScalarConnectivity, vtkTypeBool);
  vtkBooleanMacro(ScalarConnectivity, vtkTypeBool);
  vtkSetVector2Macro(ScalarRange, double);
  vtkGetVector2Macro(ScalarRange, double);
  ///@}

  ///@{
  /**
   * Add RegionId to the extracted points and cells, as their scalars. Off by default.
   */
  vtkSetMacro(ColorRegions, vtkTypeBool);
  vtkGetMacro(ColorRegions, vtkTypeBool);
  vtkBooleanMacro(ColorRegions, vtkTypeBool);
  ///@}

  enum RegionIdAssignment
  {
    UNSPECIFIED,
    CELL_COUNT_DESCENDING,
    CELL_COUNT_ASCENDING
  };

  ///@{
  /**
   * The order of the ids. Unspecified, the default, is by lowest cell id.
   */
  vtkSetClampMacro(RegionIdAssignmentMode, int, UNSPECIFIED, CELL_COUNT_ASCENDING);
  vtkGetMacro(RegionIdAssignmentMode, int);
  ///@}

  ///@{
  /**
   * A vtkAlgorithm::DesiredOutputPrecision.
   */
  vtkSetClampMacro(OutputPointsPrecision, int, SINGLE_PRECISION, DEFAULT_PRECISION);
  vtkGetMacro(OutputPointsPrecision, int);
  ///@}

  ///@{
  /**
   * Stock's switch for implicit arrays of ids. It has no effect.
   */
  vtkSetMacro(CompressArrays, bool);
  vtkGetMacro(CompressArrays, bool);
  vtkBooleanMacro(CompressArrays, bool);
  ///@}

  enum AdjacencyType
  {
    ADJACENCY_POINT = 0,
    ADJACENCY_EDGE = 1,
    ADJACENCY_FACE = 2
  };

  ///@{
  /**
   * What two cells must share to join: 26, 18 or 6 neighbours of a voxel. A point by default.
   */
  vtkSetClampMacro(Adjacency, int, ADJACENCY_POINT, ADJACENCY_FACE);
  vtkGetMacro(Adjacency, int);
  void SetAdjacencyToPoint() { this->SetAdjacency(ADJACENCY_POINT); }
  void SetAdjacencyToEdge() { this->SetAdjacency(ADJACENCY_EDGE); }
  void SetAdjacencyToFace() { this->SetAdjacency(ADJACENCY_FACE); }
  ///@}

  ///@{
  /**
   * Regions of fewer cells are dropped first, and the rest numbered without gaps. 0 by default.
   */
  vtkSetMacro(MinimumRegionSize, vtkIdType);
  vtkGetMacro(MinimumRegionSize, vtkIdType);
  ///@}

  enum OutputModeType
  {
    OUTPUT_EXTRACT = 0,
    OUTPUT_LABEL = 1
  };

  ///@{
  /**
   * Extract, the default, gives polydata for polydata and otherwise an unstructured grid. Label
   * gives the input with the cell array RegionId; cells outside the kept regions have -1 and are
   * hidden.
   */
  vtkSetClampMacro(OutputMode, int, OUTPUT_EXTRACT, OUTPUT_LABEL);
  vtkGetMacro(OutputMode, int);
  void SetOutputModeToExtract() { this->SetOutputMode(OUTPUT_EXTRACT); }
  void SetOutputModeToLabel() { this->SetOutputMode(OUTPUT_LABEL); }
  ///@}

  ///@{
  /**
   * Regions also join where different blocks meet. Off by default.
   */
  vtkSetMacro(AcrossBlocks, bool);
  vtkGetMacro(AcrossBlocks, bool);
  vtkBooleanMacro(AcrossBlocks, bool);
  ///@}

  ///@{
  /**
   * The name of a cell array. Cells join only where its values are equal. None by default.
   */
  vtkSetStringMacro(LabelArray);
  vtkGetStringMacro(LabelArray);
  ///@}

  ///@{
  /**
   * For each axis of a lattice: whether its opposite sides touch. None does by default.
   */
  vtkSetVector3Macro(Periodic, vtkTypeBool);
  vtkGetVector3Macro(Periodic, vtkTypeBool);
  ///@}

  ///@{
  /**
   * Add the cell array RegionSize: the volume, area or length of the cell's region. Off by default.
   */
  vtkSetMacro(PassRegionSizes, bool);
  vtkGetMacro(PassRegionSizes, bool);
  vtkBooleanMacro(PassRegionSizes, bool);
  ///@}

  /**
   * The regions that the last run found, kept or not, over all blocks and ranks.
   */
  int GetNumberOfExtractedRegions() { return this->NumberOfExtractedRegions; }

protected:
  vtkWinnowConnectivity();
  ~vtkWinnowConnectivity() override;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowConnectivity(const vtkWinnowConnectivity&) = delete;
  void operator=(const vtkWinnowConnectivity&) = delete;

  int ExtractionMode = 0; // Until it is set
  std::vector<vtkIdType> Seeds;
  std::vector<vtkIdType> SpecifiedRegions;
  double ClosestPoint[3] = { 0, 0, 0 };
  vtkTypeBool ScalarConnectivity = 0;
  double ScalarRange[2] = { 0, 1 };
  vtkTypeBool ColorRegions = 0;
  int RegionIdAssignmentMode = UNSPECIFIED;
  int OutputPointsPrecision = DEFAULT_PRECISION;
  bool CompressArrays = true;
  int Adjacency = ADJACENCY_POINT;
  vtkIdType MinimumRegionSize = 0;
  int OutputMode = OUTPUT_EXTRACT;
  bool AcrossBlocks = false;
  char* LabelArray = nullptr;
  vtkTypeBool Periodic[3] = { 0, 0, 0 };
  bool PassRegionSizes = false;
  int NumberOfExtractedRegions = 0;
};

#endif
