#include "Cases.h"

#include "Mesh/CellShapes.h"
#include "Walks.h"

#include <winnow/Fork.h>

#include <algorithm>
#include <set>

namespace winnow
{
namespace
{

using ByteList = std::vector<std::uint8_t>;
using Polygon = ByteList;
using Polygons = std::vector<Polygon>;

Polygons FacesOfType(CellType type)
{
  Polygons faces(1);
  for (const char* digit = ShapeOf(type).Faces; *digit != 0; ++digit)
  {
    if (*digit == ' ')
    {
      faces.emplace_back();
      continue;
    }
    faces.back().push_back(static_cast<std::uint8_t>(CornerOf(*digit)));
  }
  faces.pop_back();
  return faces;
}

bool Holds(const ByteList& list, int value)
{
  return std::find(list.begin(), list.end(), value) != list.end();
}

/// One case, as both the Solid and the Namer of Walks.h.
struct SolidCase
{
  struct Corners
  {
    Id operator[](Id corner) const { return this->Ids[corner]; }
    const std::uint8_t* Ids;
    Id Size;
  };

  Id Count() const { return static_cast<Id>(this->Faces.size()); }
  Corners Face(Id number) const
  {
    return { this->Faces[number].data(), static_cast<Id>(this->Faces[number].size()) };
  }
  bool IsAbove(Id corner) const { return (this->Bits >> corner & 1) != 0; }
  Word On(Id below, Id above) const
  {
    const auto code = static_cast<std::uint8_t>(16 * below + above);
    if (!Holds(this->Edges, code))
    {
      this->Edges.push_back(code);
    }
    return MostCorners + std::find(this->Edges.begin(), this->Edges.end(), code) -
      this->Edges.begin();
  }

  const Polygons& Faces;
  int Bits;
  ByteList& Edges;
};

/// The StageNamer of one side.
struct CaseSide
{
  int SideOf(Id corner) const { return (this->Solid.IsAbove(corner) ? 1 : 0) - this->Stage; }
  static Word At(Id corner) { return corner; }
  Word On(bool /*isOver*/, Id below, Id above) const { return this->Solid.On(below, above); }

  const SolidCase& Solid;
  int Stage;
};

/// A loop is quadrilaterals about its first vertex, and a triangle if one is left.
Polygons CapsOf(const Polygons& loops, bool withHub)
{
  Polygons caps;
  for (const Polygon& loop : loops)
  {
    const bool hasHub = withHub && loop.size() > 4;
    for (std::size_t corner = 0; hasHub && corner < loop.size(); ++corner)
    {
      caps.push_back({ loop[corner], loop[(corner + 1) % loop.size()], HubVertex });
    }
    for (std::size_t corner = 1; !hasHub && corner + 1 < loop.size(); corner += 2)
    {
      Polygon& cap = caps.emplace_back(1, loop.front());
      cap.insert(cap.end(), loop.data() + corner, loop.data() + std::min(corner + 3, loop.size()));
    }
  }
  return caps;
}

/// The faces of all that is on one side.
Polygons FacesOnSide(const SolidCase& solid, const Polygons& loops, int stage)
{
  Polygons faces;
  Polygon polygon;
  const auto put = [&](Word vertex) { polygon.push_back(static_cast<std::uint8_t>(vertex)); };
  Ring ring(3, put);
  const auto append = [&](std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d)
  { faces.push_back(c == d ? Polygon{ a, b, c } : Polygon{ a, b, c, d }); };
  for (Id face = 0; face < solid.Count(); ++face)
  {
    ClipFace(
      solid.Face(face), CaseSide{ solid, stage }, [&](Word vertex) { ring.Add(vertex); },
      [&]
      {
        ring.Close();
        ForEachStrip(polygon.data(), static_cast<int>(polygon.size()), append);
        polygon.clear();
      });
  }
  for (const Polygon& cap : CapsOf(loops, false))
  {
    faces.push_back(stage == 0 ? Polygon(cap.rbegin(), cap.rend()) : cap);
  }
  return faces;
}

/// Takes out the faces that hang together with the first, and lists their vertices.
Polygons TakePiece(Polygons& faces, ByteList& vertices)
{
  Polygons piece;
  vertices = { faces.front().front() };
  for (std::size_t next = 0; next < vertices.size(); ++next)
  {
    const auto others = std::stable_partition(
      faces.begin(), faces.end(), [&](const Polygon& face) { return Holds(face, vertices[next]); });
    for (auto face = faces.begin(); face != others; ++face)
    {
      std::copy_if(face->begin(), face->end(), std::back_inserter(vertices),
        [&](int vertex) { return !Holds(vertices, vertex); });
      piece.push_back(*face);
    }
    faces.erase(faces.begin(), others);
  }
  return piece;
}

/// Each face from its least vertex on, so that two lists of them can be compared.
std::set<Polygon> AsSet(Polygons faces)
{
  for (Polygon& face : faces)
  {
    std::rotate(face.begin(), std::min_element(face.begin(), face.end()), face.end());
  }
  return { faces.begin(), faces.end() };
}

/// If the piece has the faces of this type, puts its vertices in the type's order.
bool Recognise(CellType type, const Polygons& piece, ByteList& vertices)
{
  const auto corners = static_cast<std::size_t>(ShapeOf(type).Corners);
  const std::size_t baseSize = type == CellType::Tetrahedron || type == CellType::Wedge ? 3 : 4;
  const auto base = std::find_if(
    piece.begin(), piece.end(), [&](const Polygon& face) { return face.size() == baseSize; });
  if (vertices.size() != corners || base == piece.end())
  {
    return false;
  }
  // The base as seen from within, and then what each of its corners is joined to.
  ByteList order(base->rbegin(), base->rend());
  for (std::size_t corner = 0; corner + baseSize < corners; ++corner)
  {
    for (const Polygon& face : piece)
    {
      const auto at = std::find(face.begin(), face.end(), order[corner]) - face.begin();
      if (const std::uint8_t next = face[(at + 1) % face.size()];
        Holds(face, order[corner]) && !Holds(order, next))
      {
        order.push_back(next);
        break;
      }
    }
  }
  order.resize(corners);
  Polygons wanted = FacesOfType(type);
  for (Polygon& face : wanted)
  {
    std::transform(face.begin(), face.end(), face.begin(), [&](int index) { return order[index]; });
  }
  const bool fits = AsSet(wanted) == AsSet(piece);
  vertices = fits ? order : vertices;
  return fits;
}

void AppendList(const ByteList& list, std::size_t itemSize, ByteList& bytes)
{
  bytes.push_back(static_cast<std::uint8_t>(list.size() / itemSize));
  bytes.insert(bytes.end(), list.begin(), list.end());
}

void AppendFaces(const Polygons& faces, ByteList& bytes)
{
  ByteList quads;
  for (const Polygon& face : faces)
  {
    quads.insert(quads.end(), { face[0], face[1], face[2], face.back() });
  }
  AppendList(quads, 4, bytes);
}

void AppendPiece(const ByteList& vertices, CellType type, const Polygons& faces, ByteList& bytes)
{
  AppendList(vertices, 1, bytes);
  bytes.push_back(static_cast<std::uint8_t>(type));
  AppendFaces(faces, bytes);
}

/// Takes the faces that touch a cap out of a piece, and closes both with a lid on their corners.
Polygons TakeCollar(Polygons& piece, const Polygon& cap)
{
  const auto isOnCap = [&](int vertex) { return Holds(cap, vertex); };
  const auto first = std::stable_partition(piece.begin(), piece.end(),
    [&](const Polygon& face) { return std::none_of(face.begin(), face.end(), isOnCap); });
  Polygons collar(first, piece.end());
  piece.erase(first, piece.end());
  Polygon& lid = piece.emplace_back();
  for (const std::uint8_t vertex : cap)
  {
    for (const Polygon& face : collar)
    {
      const auto at = std::find(face.begin(), face.end(), vertex) - face.begin();
      if (const std::uint8_t next = face[(at + 1) % face.size()];
        Holds(face, vertex) && !isOnCap(next))
      {
        lid.push_back(next);
      }
    }
  }
  collar.emplace_back(lid.rbegin(), lid.rend());
  return collar;
}

/// `rim` has the vertices of the loops that get a hub, if any do.
void AppendPieces(Polygons faces, const ByteList& rim, ByteList& bytes)
{
  const auto isOnRim = [&](int vertex) { return Holds(rim, vertex); };
  const auto isOtherCap = [&](const Polygon& face)
  { return *std::min_element(face.begin(), face.end()) >= MostCorners && !isOnRim(face[0]); };
  Polygons aboutHub;
  ByteList others;
  std::uint8_t count = rim.empty() ? 0 : 1;
  const auto append = [&](const Polygons& piece, ByteList vertices)
  {
    CellType found = CellType::Empty;
    for (const CellType type :
      { CellType::Tetrahedron, CellType::Pyramid, CellType::Wedge, CellType::Hexahedron })
    {
      found = Recognise(type, piece, vertices) ? type : found;
    }
    AppendPiece(vertices, found, piece, others);
    ++count;
  };
  while (!faces.empty())
  {
    ByteList vertices;
    Polygons piece = TakePiece(faces, vertices);
    if (std::none_of(vertices.begin(), vertices.end(), isOnRim))
    {
      append(piece, vertices);
      continue;
    }
    // A cone from the hub to another cap would be at the level throughout, so a later cut just
    // beside that level would take or leave all of it.
    for (const Polygon& cap : Polygons(piece))
    {
      if (isOtherCap(cap))
      {
        Polygons collar = TakeCollar(piece, cap);
        const Polygons joined = TakePiece(collar, vertices);
        append(joined, vertices);
      }
    }
    std::copy_if(piece.begin(), piece.end(), std::back_inserter(aboutHub),
      [&](const Polygon& face) { return !std::all_of(face.begin(), face.end(), isOnRim); });
  }
  bytes.push_back(count);
  if (!rim.empty())
  {
    AppendPiece(rim, AboutHub, aboutHub, bytes);
  }
  bytes.insert(bytes.end(), others.begin(), others.end());
}

void AppendCase(const Polygons& faces, int bits, std::int32_t* starts, ByteList& bytes)
{
  ByteList edges;
  const SolidCase solid{ faces, bits, edges };
  Polygons loops;
  ByteList triangles;
  Chord chords[MostEdges];
  const Id count = ListChords(solid, solid, chords);
  JoinChords(chords, count);
  Loops{ chords, count }.ForEachTriangle(solid,
    [&](Id number, std::uint8_t a, std::uint8_t b, std::uint8_t c)
    {
      if (number == 0)
      {
        loops.push_back({ a, b });
      }
      loops.back().push_back(c);
      for (const std::uint8_t vertex : { a, b, c })
      {
        triangles.push_back(vertex - MostCorners);
      }
    });
  starts[ContourPart] = static_cast<std::int32_t>(bytes.size());
  AppendList(edges, 1, bytes);
  AppendList(triangles, 3, bytes);
  ByteList rim;
  for (const Polygon& loop : loops)
  {
    if (loop.size() > 4)
    {
      rim.insert(rim.end(), loop.begin(), loop.end());
    }
  }
  const auto append = [&](CasePart part, const auto& write)
  {
    starts[part] = starts[part + CapsPart] = static_cast<std::int32_t>(bytes.size());
    write(false);
    if (!rim.empty())
    {
      starts[part + CapsPart] = static_cast<std::int32_t>(bytes.size());
      write(true);
    }
  };
  for (const int stage : { 0, 1 })
  {
    const Polygons onSide = FacesOnSide(solid, loops, stage);
    append(PartOf(stage),
      [&](bool withHub) { AppendPieces(onSide, withHub ? rim : ByteList{}, bytes); });
  }
  append(CapsPart, [&](bool withHub) { AppendFaces(CapsOf(loops, withHub), bytes); });
}

template <typename T>
Array OwningArray(std::vector<T> values)
{
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  Array array = Array::Of(owner->data(), static_cast<Id>(owner->size()));
  array.Owner = owner;
  return array;
}

CaseTables MakeCaseTables(int mostCorners)
{
  std::vector<std::int32_t> starts(std::size_t{ PartsOfCase } * 2 << mostCorners);
  ByteList bytes;
  constexpr int lastPrism = 16;
  for (int number = static_cast<int>(CellType::Tetrahedron); number <= lastPrism; ++number)
  {
    const auto type = static_cast<CellType>(number);
    const int corners = ShapeOf(type).Corners;
    // A voxel is read as a hexahedron.
    if (type != CellType::Voxel && corners <= mostCorners)
    {
      const Polygons faces = FacesOfType(type);
      for (int bits = 1 << corners; bits < 2 << corners; ++bits)
      {
        AppendCase(faces, bits, starts.data() + Id{ PartsOfCase } * bits, bytes);
      }
    }
  }
  return { OwningArray(std::move(starts)), OwningArray(std::move(bytes)) };
}

}

const CaseTables& GetCaseTables(bool withPrisms)
{
  return withPrisms ? Once([] { return MakeCaseTables(MostCorners); })
                    : Once([] { return MakeCaseTables(8); });
}

}
