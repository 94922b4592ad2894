#pragma once

#include <gtest/gtest.h>

#include "solvers/crowd/crowd.h"
#include "support/crowds.h"

namespace welter::testing {

/// A crowd, and the ways that tests look at it.
class Show : public Crowd {
public:
    explicit Show(const CrowdSettings& settings) : Crowd(settings), settings_(settings) {}

    /// Advances, and measures.
    void step() {
        advance();
        for (std::size_t i = 0; i < settings_.agents.size(); ++i) quality_.add(footprint(i).quality);
        add_loads(loads, footprint(0).loads);
    }
    void run_to(int last) {
        while (frame() < last) {
            step();
            for (const Event& event : events()) (event.kind == "impact" ? impacts : log).push_back(event);
        }
    }
    /// Over all frames so far.
    [[nodiscard]] const CrowdQuality& quality() const { return quality_; }
    /// The joint that a body drives, which for a body with none is its own space.
    [[nodiscard]] Rigidd joint(std::size_t agent, std::size_t body = 0, double frames_ago = 0) const {
        const PuppetPose now = pose(agent, frames_ago);
        return Rigidd{now.origin, {}} * now.joints[body].as<double>();
    }
    /// The same in one of its parts.
    [[nodiscard]] Rigidd joint_of_part(std::size_t agent, std::size_t part, std::size_t body = 0,
                                       double frames_ago = 0) const {
        const PuppetPose now = pose(agent, frames_ago).part(part);
        return Rigidd{now.origin, {}} * now.joints[body].as<double>();
    }
    [[nodiscard]] Vec3d position(std::size_t agent, std::size_t body = 0) const { return joint(agent, body).position; }
    /// The mean over the last frame.
    [[nodiscard]] Vec3d velocity(std::size_t agent, std::size_t body = 0) const {
        return (position(agent, body) - joint(agent, body, 1).position) * settings_.rate.fps();
    }
    /// How far the lowest point of an agent is above a height field.
    [[nodiscard]] double clearance(std::size_t agent, const std::function<double(double, double)>& height) const {
        const Asset& asset = *settings_.agents[agent].asset;
        double least = infinity;
        for (std::size_t body = 0; body < asset.bodies.size(); ++body) {
            const Rigidd at = joint(agent, body);
            const auto [x, y, z] = at.position;
            const Vec3d down =
                normalized(Vec3d{height(x + 0.01, z) - height(x, z), -0.01, height(x, z + 0.01) - height(x, z)});
            const Vec3d lowest = at * support(asset.bodies[body].shapes[0], inverse(at.rotation) * down);
            least = std::min(least, (height(lowest.x, lowest.z) - lowest.y) * down.y);
        }
        return least;
    }
    /// The fastest that a point 20 cm from any of an agent's joints moved in the last frame.
    [[nodiscard]] double unrest(std::size_t agent) const {
        double fastest = 0;
        for (std::size_t body = 0; body < settings_.agents[agent].asset->bodies.size(); ++body) {
            const double turn = length((joint(agent, body).rotation * inverse(joint(agent, body, 1).rotation)).turn());
            fastest = std::max(fastest, length(velocity(agent, body)) + 0.2 * turn * settings_.rate.fps());
        }
        return fastest;
    }

    /// The events of `run_to`: hard impacts, and all others.
    std::vector<Event> impacts;
    std::vector<Event> log;
    /// The peaks of the first agent.
    std::vector<PeakLoad> loads;

private:
    CrowdSettings settings_;
    CrowdQuality quality_;
};

inline double level(double /*x*/, double /*z*/) { return 0; }

}  // namespace welter::testing
