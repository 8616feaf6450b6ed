// What every cut begins with.
#pragma once

#include "Pass.h"

namespace winnow
{

/// Throws InvalidInput unless the field fits the mesh, and its shape is sound.
void CheckField(const CutMesh& mesh, const Field& field);
/// Throws InvalidInput if the value is NaN. A lattice's positions are rounded, so those that are
/// within that rounding of a shape count as on it.
Level LevelOf(const CutMesh& mesh, const Field& field, double value, bool isStrict = false);
/// Each once.
std::vector<Level> LevelsOf(const ContourJob& job);

bool AlwaysHolds(const Rule& rule);
/// Uploads the mesh's points, or its axes.
CutMesh WithPointsOn(Context& context, CutMesh mesh);
/// Uploads the whole mesh, and finds its present cells.
CutPass BeginPass(Context& context, const CutMesh& mesh);
Field UploadField(Context& context, const CutMesh& mesh, Field field);
Facets UploadFacets(Context& context, const Facets& facets);
/// CutOnce, with the points.
Cut RunPass(Context& context, const CutPass& pass, ValueType pointType, Array* stages = nullptr);
/// With the job's pass, if that has begun and has its field.
Rims FindRims(Context& context, const ContourJob& job, std::optional<CutPass> pass);

}
