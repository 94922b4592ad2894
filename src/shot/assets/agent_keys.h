#pragma once

#include "shot/values/keys.h"

namespace welter {

/// The keys by which an agent overrides its asset.
[[nodiscard]] inline const Keys& asset_override_keys() {
    static const Keys keys{
        {}, {"friction", "restitution", "model", "joint_map", "clips", "bodies", "constraints", "parts"}};
    return keys;
}

/// The keys that an agent takes, wherever they are given.
[[nodiscard]] inline const Keys& agent_keys() {
    static const Keys keys =
        Keys{"an agent",
             {"asset", "clip", "clip_offset", "position", "heading", "scale", "snap", "travel", "path", "recover",
              "velocity", "simulate", "muscle", "detach", "kicks", "attributes", "remove"}} +
        asset_override_keys();
    return keys;
}

[[nodiscard]] inline const Keys& part_keys() {
    static const Keys keys = Keys{"a part", {"attach", "rotation"}} + agent_keys();
    return keys;
}

}  // namespace welter
