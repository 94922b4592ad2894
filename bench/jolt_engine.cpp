// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "engine.h"
#include "jolt_library.h"

namespace welter::bench {
namespace {

constexpr JPH::ObjectLayer still_layer = 0, moving_layer = 1;

JPH::Vec3 to_jolt(const Vec3f& v) { return {v.x, v.y, v.z}; }
JPH::Quat to_jolt(const Quatf& q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }

/// Jolt's bodies lie along their capsules, which spares it a rotated shape around each.
class JoltEngine : public Engine {
public:
    JoltEngine(const Stage& stage, const Tuning& tuning) : stage_(stage), rate_(tuning.rate) {
        pairs_.EnableCollision(moving_layer, moving_layer);
        pairs_.EnableCollision(moving_layer, still_layer);
        layers_.MapObjectToBroadPhaseLayer(still_layer, JPH::BroadPhaseLayer(0));
        layers_.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(1));
        broad_phase_.emplace(layers_, 2, pairs_, 2);
        const auto count = JPH::uint(stage.assemblies.size() * stage.physique.rest.size());
        system_.Init(count + 1, 0, 20 * count, 10 * count, layers_, *broad_phase_, pairs_);
        JPH::PhysicsSettings settings;
        settings.mAllowSleeping = false;
        if (!tuning.is_default) {
            settings.mNumVelocitySteps = JPH::uint(tuning.iterations);
            settings.mNumPositionSteps = JPH::uint(tuning.position_iterations);
            settings.mBaumgarte = tuning.correction;
            settings.mSpeculativeContactDistance = tuning.look_ahead;
            // As shipped it lets bodies rest 2 cm deep, which no number of steps would mend.
            settings.mPenetrationSlop = 0.002F;
        }
        system_.SetPhysicsSettings(settings);
        add_ground();
        add_ragdolls();
        system_.OptimizeBroadPhase();
    }

    void advance() override {
        for (int i = stage_.steps_after(frame_++, rate_); i > 0; --i) {
            if (system_.Update(1.0F / float(rate_), 1, &memory_, &jobs_) != JPH::EPhysicsUpdateError::None) {
                throw std::runtime_error("Jolt ran out of room for contacts");
            }
        }
    }

    [[nodiscard]] std::vector<Rigidd> poses() const override {
        std::vector<Rigidd> poses;
        for (std::size_t i = 0; i < bodies_.size(); ++i) {
            const JPH::Vec3 p = bodies_[i]->GetPosition();
            const JPH::Quat q = bodies_[i]->GetRotation();
            const Quatf turn = Quatf{q.GetX(), q.GetY(), q.GetZ(), q.GetW()} * inverse(capsule(i).pose.rotation);
            poses.push_back({{p.GetX(), p.GetY(), p.GetZ()}, Quatd(turn)});
        }
        return poses;
    }

private:
    [[nodiscard]] const Blueprint::Solid& capsule(std::size_t body) const {
        return stage_.physique.blueprint->shapes[body % stage_.physique.rest.size()];
    }

    void add_ground() {
        JPH::TriangleList triangles;
        for (const Corners& corners : stage_.triangles) {
            triangles.emplace_back(to_jolt(corners[0]), to_jolt(corners[1]), to_jolt(corners[2]));
        }
        JPH::BodyCreationSettings ground(JPH::MeshShapeSettings(triangles).Create().Get(), JPH::Vec3::sZero(),
                                         JPH::Quat::sIdentity(), JPH::EMotionType::Static, still_layer);
        ground.mFriction = float(stage_.crowd.colliders[0].friction);
        system_.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    }

    void add_ragdolls() {
        const Blueprint& blueprint = *stage_.physique.blueprint;
        const int count = int(blueprint.bodies.size());
        const JPH::Ref<JPH::GroupFilterTable> filter = new JPH::GroupFilterTable(JPH::uint(count));
        std::vector<JPH::RefConst<JPH::Shape>> shapes;
        for (int a = 0; a < count; ++a) {
            shapes.emplace_back(new JPH::CapsuleShape(capsule(a).half_size.y, capsule(a).radius));
            for (int b = 0; b < a; ++b) {
                if (!stage_.collide(a, b)) filter->DisableCollision(a, b);
            }
        }
        for (const Assembly& assembly : stage_.assemblies) {
            const std::size_t first = bodies_.size();
            for (int i = 0; i < count; ++i) {
                const BodyState& state = assembly.bodies[i];
                JPH::BodyCreationSettings body(shapes[i], to_jolt(Vec3f(state.position)),
                                               to_jolt(state.rotation * capsule(i).pose.rotation),
                                               JPH::EMotionType::Dynamic, moving_layer);
                body.mLinearVelocity = to_jolt(state.velocity);
                body.mFriction = blueprint.bodies[i].friction;
                body.mLinearDamping = 0;
                body.mAllowSleeping = false;
                body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
                body.mMassPropertiesOverride.mMass = 1 / blueprint.bodies[i].inverse_mass;
                body.mCollisionGroup = JPH::CollisionGroup(filter, JPH::uint32(first), JPH::uint32(i));
                bodies_.push_back(system_.GetBodyInterface().CreateBody(body));
                system_.GetBodyInterface().AddBody(bodies_.back()->GetID(), JPH::EActivation::Activate);
            }
            for (std::size_t j = 0; j < assembly.joints.size(); ++j)
                add_joint(assembly.joints[j], blueprint.joints[j], first);
        }
    }

    void add_joint(const JointState& joint, const Blueprint::Link& link, std::size_t first) {
        const Quatf to_parent = inverse(capsule(link.parent).pose.rotation),
                    to_child = inverse(capsule(link.child).pose.rotation);
        const JPH::Vec3 parent_anchor = to_jolt(to_parent * joint.parent_anchor),
                        child_anchor = to_jolt(to_child * joint.child_anchor);
        const JPH::Quat parent = to_jolt(to_parent * joint.parent_frame), child = to_jolt(to_child * joint.child_frame);
        JPH::Body &a = *bodies_[first + link.parent], &b = *bodies_[first + link.child];
        if (link.kind == JointKind::hinge) {
            JPH::HingeConstraintSettings hinge;
            hinge.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
            hinge.mPoint1 = parent_anchor;
            hinge.mPoint2 = child_anchor;
            hinge.mHingeAxis1 = parent.RotateAxisX();
            hinge.mHingeAxis2 = child.RotateAxisX();
            hinge.mNormalAxis1 = parent.RotateAxisY();
            hinge.mNormalAxis2 = child.RotateAxisY();
            hinge.mLimitsMin = -joint.twist_limit;
            hinge.mLimitsMax = joint.twist_limit;
            return system_.AddConstraint(hinge.Create(a, b));
        }
        JPH::SwingTwistConstraintSettings ball;
        ball.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
        ball.mPosition1 = parent_anchor;
        ball.mPosition2 = child_anchor;
        ball.mTwistAxis1 = parent.RotateAxisX();
        ball.mTwistAxis2 = child.RotateAxisX();
        ball.mPlaneAxis1 = parent.RotateAxisY();
        ball.mPlaneAxis2 = child.RotateAxisY();
        ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = joint.swing_limit;
        ball.mTwistMinAngle = -joint.twist_limit;
        ball.mTwistMaxAngle = joint.twist_limit;
        system_.AddConstraint(ball.Create(a, b));
    }

    const Stage& stage_;
    int rate_;
    int frame_ = 0;
    JPH::TempAllocatorImpl memory_{std::size_t(512) << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::ObjectLayerPairFilterTable pairs_{2};
    JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> broad_phase_;
    JPH::PhysicsSystem system_;
    std::vector<JPH::Body*> bodies_;
};

}  // namespace

std::unique_ptr<Engine> make_jolt(const Stage& stage, const Tuning& tuning) {
    start_jolt();
    return std::make_unique<JoltEngine>(stage, tuning);
}

}  // namespace welter::bench
