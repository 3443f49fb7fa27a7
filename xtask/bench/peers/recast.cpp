// Recast and Detour as the peer of `cargo xtask bench recast`. One command a line on standard input:
//
//   box PIECE X0 Y0 Z0 X1 Y1 Z1   adds a box of that piece to the scene
//   tiles SIZE LEAN               builds the whole scene in tiles of SIZE metres
//   destroy PIECE                 puts back the piece that was gone; then rebuilds each tile that this one lies in,
//                                 without it, and prints the nanoseconds which that took
//   path X Y Z X Y Z              prints the length of the straightened path across the ground, or -1
//
// Coordinates are Wallwalk's, with z up.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

namespace {

// The coarsest cells that keep a 2 m doorway between thin walls open and tell a half-metre step from a wall.
constexpr float CELL = 0.25f, CELL_HEIGHT = 0.2f, SCENE = 32, TOP = 20;
constexpr int HEIGHT = 10, CLIMB = 3, RADIUS = 1, BORDER = RADIUS + 3;
constexpr int MAX_POLYGONS = 4096;

using Vector = std::array<float, 3>;

struct Box {
    int piece;
    Vector min, max;
};

struct Tile {
    int x, z;
    float size;

    // Whether a box reaches into it, or into a margin round it. One that only touches its border does not.
    bool meets(const Box& box, float margin) const {
        return box.max[0] > x * size - margin && box.min[0] < (x + 1) * size + margin &&
               box.max[2] > z * size - margin && box.min[2] < (z + 1) * size + margin;
    }
};

void require(bool holds, const char* what) {
    if (!holds) {
        std::cerr << "recast: cannot " << what << "\n";
        std::exit(1);
    }
}

Vector readPoint() {
    Vector point;
    require(bool(std::cin >> point[0] >> point[2] >> point[1]), "read a point");
    return point;
}

template <typename T> auto owned(T* made, void (*release)(T*)) {
    require(made, "allocate");
    return std::unique_ptr<T, void (*)(T*)>(made, release);
}

struct Triangles {
    std::vector<float> vertices;
    std::vector<int> corners;

    Triangles(const std::vector<Box>& boxes, int gone, Tile tile) {
        // Bits 0, 1 and 2 of a corner choose the greater x, y and z. The top comes first, wound to face up.
        constexpr int FACES[6][4] = {{2, 6, 7, 3}, {0, 1, 5, 4}, {0, 4, 6, 2},
                                     {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}};
        for (const Box& box : boxes) {
            if (box.piece == gone || !tile.meets(box, BORDER * CELL)) continue;
            const int first = int(vertices.size() / 3);
            for (int corner = 0; corner < 8; corner++) {
                for (int axis = 0; axis < 3; axis++) {
                    vertices.push_back((corner >> axis & 1 ? box.max : box.min)[axis]);
                }
            }
            for (const auto& face : FACES) {
                for (int corner : {0, 1, 2, 0, 2, 3}) corners.push_back(first + face[corner]);
            }
        }
    }
};

// `lean` is monotone regions and no detail mesh. Otherwise it is watershed regions and a detail mesh.
void rebuild(dtNavMesh& navigation, Tile place, const Triangles& scene, bool lean) {
    rcContext context(false);
    const int cells = int(place.size / CELL) + 2 * BORDER;
    const float min[3] = {place.x * place.size - BORDER * CELL, 0, place.z * place.size - BORDER * CELL};
    const float max[3] = {min[0] + cells * CELL, TOP, min[2] + cells * CELL};
    const int vertices = int(scene.vertices.size() / 3), triangles = int(scene.corners.size() / 3);

    auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(&context, *solid, cells, cells, min, max, CELL, CELL_HEIGHT), "make a field");
    std::vector<unsigned char> areas(triangles);
    const float* points = scene.vertices.data();
    const int* corners = scene.corners.data();
    rcMarkWalkableTriangles(&context, 60, points, vertices, corners, triangles, areas.data());
    require(rcRasterizeTriangles(&context, points, vertices, corners, areas.data(), triangles, *solid, CLIMB),
            "rasterize");
    rcFilterLowHangingWalkableObstacles(&context, CLIMB, *solid);
    rcFilterLedgeSpans(&context, HEIGHT, CLIMB, *solid);
    rcFilterWalkableLowHeightSpans(&context, HEIGHT, *solid);

    auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    require(rcBuildCompactHeightfield(&context, HEIGHT, CLIMB, *solid, *open), "compact the field");
    require(rcErodeWalkableArea(&context, RADIUS, *open), "erode");
    if (lean) {
        require(rcBuildRegionsMonotone(&context, *open, BORDER, 8 * 8, 20 * 20), "make regions");
    } else {
        require(rcBuildDistanceField(&context, *open), "make a distance field");
        require(rcBuildRegions(&context, *open, BORDER, 8 * 8, 20 * 20), "make regions");
    }
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildContours(&context, *open, 1.3f, int(12 / CELL), *contours), "trace contours");
    auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    require(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *mesh), "make polygons");
    for (int polygon = 0; polygon < mesh->npolys; polygon++) mesh->flags[polygon] = 1;

    dtNavMeshCreateParams tile{};
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!lean) {
        require(rcBuildPolyMeshDetail(&context, *mesh, *open, 6 * CELL, CELL_HEIGHT, *detail), "add detail");
        tile.detailMeshes = detail->meshes;
        tile.detailVerts = detail->verts;
        tile.detailVertsCount = detail->nverts;
        tile.detailTris = detail->tris;
        tile.detailTriCount = detail->ntris;
    }
    tile.tileX = place.x;
    tile.tileY = place.z;
    tile.verts = mesh->verts;
    tile.vertCount = mesh->nverts;
    tile.polys = mesh->polys;
    tile.polyAreas = mesh->areas;
    tile.polyFlags = mesh->flags;
    tile.polyCount = mesh->npolys;
    tile.nvp = mesh->nvp;
    tile.walkableHeight = HEIGHT * CELL_HEIGHT;
    tile.walkableRadius = RADIUS * CELL;
    tile.walkableClimb = CLIMB * CELL_HEIGHT;
    rcVcopy(tile.bmin, mesh->bmin);
    rcVcopy(tile.bmax, mesh->bmax);
    tile.cs = CELL;
    tile.ch = CELL_HEIGHT;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &data, &size), "make the tile");
    navigation.removeTile(navigation.getTileRefAt(place.x, place.z, 0), nullptr, nullptr);
    require(dtStatusSucceed(navigation.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)), "add the tile");
}

float pathLength(const dtNavMeshQuery& query, Vector from, Vector to) {
    const dtQueryFilter filter;
    const float reach[3] = {0.5f, 1, 0.5f};
    dtPolyRef start = 0, goal = 0;
    query.findNearestPoly(from.data(), reach, &filter, &start, nullptr);
    query.findNearestPoly(to.data(), reach, &filter, &goal, nullptr);
    require(start && goal, "stand at an end of the path");
    std::vector<dtPolyRef> corridor(MAX_POLYGONS);
    int count = 0;
    query.findPath(start, goal, from.data(), to.data(), &filter, corridor.data(), &count, MAX_POLYGONS);
    if (count == 0 || corridor[count - 1] != goal) return -1;

    std::vector<Vector> bends(MAX_POLYGONS);
    query.findStraightPath(from.data(), to.data(), corridor.data(), count, bends[0].data(), nullptr, nullptr,
                           &count, MAX_POLYGONS);
    float length = 0;
    for (int bend = 1; bend < count; bend++) {
        length += std::hypot(bends[bend][0] - bends[bend - 1][0], bends[bend][2] - bends[bend - 1][2]);
    }
    return length;
}

// The scene in tiles of one size, less the piece that is gone.
struct Tiled {
    std::vector<Box> boxes;
    std::vector<Tile> tiles;
    std::unique_ptr<dtNavMesh> navigation;
    dtNavMeshQuery query;
    bool lean = true;
    int gone = -1;

    void layOut(float size) {
        const int across = int(SCENE / size);
        const dtNavMeshParams layout{{0, 0, 0}, size, size, across * across, MAX_POLYGONS};
        navigation = std::make_unique<dtNavMesh>();
        require(dtStatusSucceed(navigation->init(&layout)), "make a mesh");
        require(dtStatusSucceed(query.init(navigation.get(), 16384)), "make a query");
        tiles.clear();
        gone = -1;
        for (int index = 0; index < across * across; index++) tiles.push_back({index % across, index / across, size});
        for (Tile tile : tiles) rebuild(*navigation, tile, Triangles(boxes, gone, tile), lean);
    }

    std::chrono::nanoseconds rebuildRound(int piece) {
        std::chrono::nanoseconds took{};
        for (Tile tile : tiles) {
            const auto isIn = [&](const Box& box) { return box.piece == piece && tile.meets(box, 0); };
            if (std::none_of(boxes.begin(), boxes.end(), isIn)) continue;
            // A game may keep each tile's triangles, so gathering them is not counted.
            const Triangles scene(boxes, gone, tile);
            const auto start = std::chrono::steady_clock::now();
            rebuild(*navigation, tile, scene, lean);
            took += std::chrono::steady_clock::now() - start;
        }
        return took;
    }
};

}  // namespace

int main() {
    Tiled scene;
    for (std::string command; std::cin >> command;) {
        int piece = 0;
        if (command == "box") {
            std::cin >> piece;
            scene.boxes.push_back({piece, readPoint(), readPoint()});
        } else if (command == "tiles") {
            float size = 0;
            std::cin >> size >> scene.lean;
            scene.layOut(size);
        } else if (command == "destroy") {
            std::cin >> piece;
            scene.rebuildRound(std::exchange(scene.gone, -1));
            scene.gone = piece;
            std::cout << scene.rebuildRound(piece).count() << std::endl;
        } else {
            require(command == "path", "follow the command");
            const Vector from = readPoint();
            std::cout << pathLength(scene.query, from, readPoint()) << std::endl;
        }
    }
}
