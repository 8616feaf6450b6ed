// Winnow's mappers and level of detail, in a representation of ParaView's.
#pragma once

#include "../Rendering/Origins.h"

class vtkGeometryRepresentation;

/// Call it whenever the representation has run on new faces, or on none. It leaves representations
/// that have mappers of their own kind.
void UseWinnowMappers(vtkGeometryRepresentation* representation, vtkwinnow::Origins faces);
