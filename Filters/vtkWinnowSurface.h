/**
 * @class vtkWinnowSurface
 * @brief Extracts the external faces of a data set; stands in for vtkGeometryFilter.
 *
 * The output is polydata with the faces that one solid alone has, and the cells of fewer
 * dimensions, in the order of their cells and with every array of the input. Hidden cells do not
 * exist for it.
 */
#ifndef vtkWinnowSurface_h
#define vtkWinnowSurface_h

#include "vtkWinnowFilter.h"

class vtkPolyData;

class WINNOWFILTERS_EXPORT vtkWinnowSurface : public vtkWinnowFilter
{
public:
  static vtkWinnowSurface* New();
  vtkTypeMacro(vtkWinnowSurface, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

#ifndef __VTK_WRAP__
  /**
   * Typed as vtkGeometryFilter's is. For a composite output, use GetOutputDataObject(0).
   */
  vtkPolyData* GetOutput(int port = 0);
#endif
  vtkPolyData* GetPolyDataInput(int port);

  ///@{
  /**
   * Take only the cells whose id, whose points' ids, or whose points lie within the limits below.
   * All are off by default.
   */
  vtkSetMacro(CellClipping, bool);
  vtkGetMacro(CellClipping, bool);
  vtkBooleanMacro(CellClipping, bool);
  vtkSetMacro(PointClipping, bool);
  vtkGetMacro(PointClipping, bool);
  vtkBooleanMacro(PointClipping, bool);
  vtkSetMacro(ExtentClipping, bool);
  vtkGetMacro(ExtentClipping, bool);
  vtkBooleanMacro(ExtentClipping, bool);
  ///@}

  ///@{
  /**
   * The limits of clipping, inclusive. The extent is xmin, xmax, ymin, ymax, zmin, zmax.
   */
  vtkSetClampMacro(CellMinimum, vtkIdType, 0, VTK_ID_MAX);
  vtkGetMacro(CellMinimum, vtkIdType);
  vtkSetClampMacro(CellMaximum, vtkIdType, 0, VTK_ID_MAX);
  vtkGetMacro(CellMaximum, vtkIdType);
  vtkSetClampMacro(PointMinimum, vtkIdType, 0, VTK_ID_MAX);
  vtkGetMacro(PointMinimum, vtkIdType);
  vtkSetClampMacro(PointMaximum, vtkIdType, 0, VTK_ID_MAX);
  vtkGetMacro(PointMaximum, vtkIdType);
  void SetExtent(double xMin, double xMax, double yMin, double yMax, double zMin, double zMax);
  void SetExtent(const double extent[6]);
  vtkGetVector6Macro(Extent, double);
  ///@}

  ///@{
  /**
   * Drop the points that no face uses (the default). Despite its name, it merges none.
   */
  vtkSetMacro(Merging, bool);
  vtkGetMacro(Merging, bool);
  vtkBooleanMacro(Merging, bool);
  ///@}

  ///@{
  /**
   * A vtkAlgorithm::DesiredOutputPrecision. By default points keep their type, and those of images
   * and rectilinear grids are float, unless float cannot hold their spacing.
   */
  vtkSetClampMacro(OutputPointsPrecision, int, SINGLE_PRECISION, DEFAULT_PRECISION);
  vtkGetMacro(OutputPointsPrecision, int);
  ///@}

  ///@{
  /**
   * Ask for a layer of ghost cells, so that no walls appear between pieces. Off by default.
   */
  vtkSetMacro(PieceInvariant, int);
  vtkGetMacro(PieceInvariant, int);
  ///@}

  ///@{
  /**
   * Duplicate ghost cells cover their neighbours' faces, and give none (the default). When off,
   * they give faces too.
   */
  vtkSetMacro(RemoveGhostInterfaces, bool);
  vtkGetMacro(RemoveGhostInterfaces, bool);
  vtkBooleanMacro(RemoveGhostInterfaces, bool);
  ///@}

  ///@{
  /**
   * Add the input's id of each face's cell, or of each point. Off by default.
   */
  vtkSetMacro(PassThroughCellIds, vtkTypeBool);
  vtkGetMacro(PassThroughCellIds, vtkTypeBool);
  vtkBooleanMacro(PassThroughCellIds, vtkTypeBool);
  vtkSetMacro(PassThroughPointIds, vtkTypeBool);
  vtkGetMacro(PassThroughPointIds, vtkTypeBool);
  vtkBooleanMacro(PassThroughPointIds, vtkTypeBool);
  ///@}

  ///@{
  /**
   * The names of those arrays; by default vtkOriginalCellIds and vtkOriginalPointIds.
   */
  vtkSetStringMacro(OriginalCellIdsName);
  const char* GetOriginalCellIdsName();
  vtkSetStringMacro(OriginalPointIdsName);
  const char* GetOriginalPointIdsName();
  ///@}

  ///@{
  /**
   * An optional second input. Faces with the same point ids as one of its polygons are left out.
   */
  void SetExcludedFacesData(vtkPolyData* faces);
  void SetExcludedFacesConnection(vtkAlgorithmOutput* faces);
  vtkPolyData* GetExcludedFaces();
  ///@}

  ///@{
  /**
   * For curved cells: 0 gives faces of their corners, 1 (the default) triangles on all their
   * nodes, and each further level divides those again.
   */
  vtkSetMacro(NonlinearSubdivisionLevel, int);
  vtkGetMacro(NonlinearSubdivisionLevel, int);
  ///@}

  ///@{
  /**
   * Let a curved cell's face cancel a linear cell's with the same corners. Off by default.
   */
  vtkSetMacro(MatchBoundariesIgnoringCellOrder, int);
  vtkGetMacro(MatchBoundariesIgnoringCellOrder, int);
  ///@}

  ///@{
  /**
   * For programs that set them on vtkGeometryFilter. They have no effect.
   */
  vtkSetMacro(FastMode, bool);
  vtkGetMacro(FastMode, bool);
  vtkBooleanMacro(FastMode, bool);
  vtkSetMacro(Delegation, vtkTypeBool);
  vtkGetMacro(Delegation, vtkTypeBool);
  vtkBooleanMacro(Delegation, vtkTypeBool);
  ///@}

protected:
  vtkWinnowSurface();
  ~vtkWinnowSurface() override;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

  /**
   * For a view, which must draw a line of one point, or a polygon of two, and not fail.
   */
  bool TakesShortCells = false;

private:
  vtkWinnowSurface(const vtkWinnowSurface&) = delete;
  void operator=(const vtkWinnowSurface&) = delete;

  bool CellClipping = false;
  bool PointClipping = false;
  bool ExtentClipping = false;
  vtkIdType CellMinimum = 0;
  vtkIdType CellMaximum;
  vtkIdType PointMinimum = 0;
  vtkIdType PointMaximum;
  double Extent[6] = {};
  bool Merging = true;
  int OutputPointsPrecision = DEFAULT_PRECISION;
  int PieceInvariant = 0;
  bool RemoveGhostInterfaces = true;
  vtkTypeBool PassThroughCellIds = 0;
  vtkTypeBool PassThroughPointIds = 0;
  char* OriginalCellIdsName = nullptr;
  char* OriginalPointIdsName = nullptr;
  int NonlinearSubdivisionLevel = 1;
  int MatchBoundariesIgnoringCellOrder = 0;
  bool FastMode = false;
  vtkTypeBool Delegation = 1;
};

#endif
