#pragma once

#include "core/reporter.h"
#include "shot/values/value.h"
#include "solvers/crowd/asset.h"

/// Readers of the physical part of an asset. Each throws InputError with the place of a fault.
namespace welter {

class Inputs;

/// The names of a skeleton's joints, in order.
[[nodiscard]] std::vector<std::string> joint_names(const Skeleton& skeleton);

/// Adds the table [bodies], in its order and without meshes, to an asset that has its model.
void read_bodies(const Value& table, Asset& asset);

/// Adds the table [constraints] to an asset that has its bodies.
void read_constraints(const Value& table, Asset& asset);

/// The meshes of a source as one, as they are at its start, with their texture coordinates and face sets.
[[nodiscard]] Mesh read_body_mesh(const Value& value, Inputs& inputs);

}  // namespace welter
