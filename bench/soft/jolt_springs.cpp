// clang-format off
#include "../jolt_library.h"
// clang-format on
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>

#include "../stopwatch.h"
#include "springs.h"

namespace welter::bench {

std::vector<soft::Vectors> run_in_jolt(const Springs& springs, int iterations, double damping, int frames,
                                       double& seconds) {
    start_jolt();
    JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
    layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    const JPH::ObjectLayerPairFilterTable pairs(1);
    const JPH::ObjectVsBroadPhaseLayerFilterTable broad_phase(layers, 1, pairs, 1);
    JPH::PhysicsSystem system;
    system.Init(4, 0, 4, 4, layers, broad_phase, pairs);

    const JPH::Ref<JPH::SoftBodySharedSettings> shared = new JPH::SoftBodySharedSettings;
    for (std::size_t i = 0; i < springs.rest.size(); ++i) {
        const Vec3f place(springs.rest[i]);
        shared->mVertices.emplace_back(JPH::Float3(place.x, place.y, place.z), JPH::Float3(0, 0, 0),
                                       springs.pins[i] ? 0 : float(1 / springs.masses[i]));
    }
    for (std::size_t i = 0; i < springs.edges.size(); ++i) {
        const auto [a, b] = springs.edges[i];
        if (!springs.pins[a] || !springs.pins[b])
            shared->mEdgeConstraints.emplace_back(a, b, float(1 / springs.stiffnesses[i]));
    }
    shared->CalculateEdgeLengths();
    shared->Optimize();
    JPH::SoftBodyCreationSettings settings(shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0);
    settings.mNumIterations = JPH::uint32(iterations);
    settings.mLinearDamping = float(damping);
    settings.mUpdatePosition = settings.mAllowSleeping = false;
    const JPH::Body* const body = system.GetBodyInterface().CreateSoftBody(settings);
    system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);

    JPH::TempAllocatorMalloc memory;
    JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
    std::vector<soft::Vectors> all(frames);
    for (soft::Vectors& places : all) {
        seconds += seconds_of([&] { system.Update(1.0F / 24, 1, &memory, &jobs); });
        for (const auto& vertex :
             static_cast<const JPH::SoftBodyMotionProperties*>(body->GetMotionProperties())->GetVertices())
            places.emplace_back(vertex.mPosition.GetX(), vertex.mPosition.GetY(), vertex.mPosition.GetZ());
    }
    return all;
}

}  // namespace welter::bench
