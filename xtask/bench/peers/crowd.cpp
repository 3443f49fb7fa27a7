// DetourCrowd as the peer of `cargo xtask bench hunts`, on one flat polygon. One command a line on standard input:
//
//   agent PLAYER X Y SPEED   adds a hunter of that player
//   player PLAYER X Y        says where a player is
//   tick                     moves the crowd on by 1/20 s; prints the nanoseconds taken
//   gap                      prints the mean distance from a hunter to its player

#include <array>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

namespace {

constexpr int MAX_AGENTS = 10000, REACH = 512;
// An agent is told where its player has gone twice a second.
constexpr int RETARGET_TICKS = 10;
constexpr float RADIUS = 0.5f, HEIGHT = 2, TICK = 0.05f;

void require(bool holds, const char* what) {
    if (!holds) {
        std::cerr << "crowd: cannot " << what << "\n";
        std::exit(1);
    }
}

std::array<float, 3> readPoint() {
    std::array<float, 3> point{};
    std::cin >> point[0] >> point[2];
    return point;
}

void layGround(dtNavMesh& mesh) {
    constexpr unsigned short SIDE = 2 * REACH, NONE = 0xffff, flags = 1;
    const unsigned short corners[] = {0, 0, 0, 0, 0, SIDE, SIDE, 0, SIDE, SIDE, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, NONE, NONE, NONE, NONE};
    const unsigned char area = 0;
    dtNavMeshCreateParams tile{};
    tile.verts = corners, tile.vertCount = 4;
    tile.polys = polygon, tile.polyFlags = &flags, tile.polyAreas = &area, tile.polyCount = 1, tile.nvp = 4;
    dtVset(tile.bmin, -REACH, 0, -REACH);
    dtVset(tile.bmax, REACH, 1, REACH);
    tile.walkableHeight = HEIGHT, tile.walkableRadius = RADIUS, tile.walkableClimb = 0.5f, tile.cs = tile.ch = 1;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &data, &size), "make the ground");
    require(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "load the ground");
}

}  // namespace

int main() {
    dtNavMesh mesh;
    layGround(mesh);
    dtCrowd crowd;
    require(crowd.init(MAX_AGENTS, RADIUS, &mesh), "make the crowd");
    const dtPolyRef ground = mesh.getPolyRefBase(mesh.getTileAt(0, 0, 0));
    std::map<int, std::array<float, 3>> players;
    std::vector<const float*> targets;
    size_t ticks = 0;

    for (std::string command; std::cin >> command;) {
        int player = 0;
        if (command == "agent") {
            std::cin >> player;
            const auto at = readPoint();
            // Separation alone: no obstacle avoidance, and no optimising of corridors.
            dtCrowdAgentParams agent{};
            std::cin >> agent.maxSpeed;
            agent.radius = RADIUS, agent.height = HEIGHT, agent.maxAcceleration = 40;
            agent.collisionQueryRange = 3 * RADIUS, agent.separationWeight = 2, agent.updateFlags = DT_CROWD_SEPARATION;
            require(crowd.addAgent(at.data(), &agent) == int(targets.size()), "add an agent");
            targets.push_back(players[player].data());
        } else if (command == "player") {
            std::cin >> player;
            players[player] = readPoint();
        } else if (command == "tick") {
            const auto began = std::chrono::steady_clock::now();
            for (size_t agent = ticks++ % RETARGET_TICKS; agent < targets.size(); agent += RETARGET_TICKS) {
                crowd.requestMoveTarget(int(agent), ground, targets[agent]);
            }
            crowd.update(TICK, nullptr);
            std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count() << std::endl;
        } else {
            require(command == "gap", "read a command");
            double sum = 0;
            for (size_t agent = 0; agent < targets.size(); agent++) {
                sum += dtVdist2D(crowd.getAgent(int(agent))->npos, targets[agent]);
            }
            std::cout << sum / double(targets.size()) << std::endl;
        }
    }
}
