#include <btBulletDynamicsCommon.h>

#include "engine.h"

namespace welter::bench {
namespace {

btVector3 to_bullet(const Vec3f& v) { return {v.x, v.y, v.z}; }
btTransform to_bullet(const Rigidf& pose) {
    const Quatf& q = pose.rotation;
    return btTransform({q.x, q.y, q.z, q.w}, to_bullet(pose.position));
}

/// Bullet's bodies lie along their capsules, which spares it a compound shape around each.
class BulletEngine : public Engine {
public:
    BulletEngine(const Stage& stage, const Tuning& tuning) : stage_(stage), rate_(tuning.rate) {
        world_.setGravity(to_bullet(Vec3f(stage.crowd.gravity)));
        world_.setForceUpdateAllAabbs(false);
        if (!tuning.is_default) {
            btContactSolverInfo& solver = world_.getSolverInfo();
            solver.m_numIterations = tuning.iterations;
            solver.m_erp = solver.m_erp2 = tuning.correction;
        }
        for (const Corners& corners : stage.triangles) {
            mesh_.addTriangle(to_bullet(corners[0]), to_bullet(corners[1]), to_bullet(corners[2]));
        }
        // Bullet multiplies frictions, so each surface gets the root of its own.
        ground_shape_ = std::make_unique<btBvhTriangleMeshShape>(&mesh_, true);
        ground_ = std::make_unique<btRigidBody>(0, nullptr, ground_shape_.get());
        ground_->setFriction(std::sqrt(float(stage.crowd.colliders[0].friction)));
        world_.addRigidBody(ground_.get());
        for (const Blueprint::Solid& solid : stage.physique.blueprint->shapes) {
            capsules_.push_back(std::make_unique<btCapsuleShape>(solid.radius, 2 * solid.half_size.y));
        }
        for (const Assembly& assembly : stage.assemblies) add_ragdoll(assembly);
    }

    ~BulletEngine() override {
        // Removing bodies one by one takes time that grows with the square of their number.
        world_.getCollisionObjectArray().clear();
    }

    void advance() override {
        for (int i = stage_.steps_after(frame_++, rate_); i > 0; --i) world_.stepSimulation(1.0F / float(rate_), 0);
    }

    [[nodiscard]] std::vector<Rigidd> poses() const override {
        std::vector<Rigidd> poses;
        for (std::size_t i = 0; i < bodies_.size(); ++i) {
            const btVector3 p = bodies_[i]->getCenterOfMassPosition();
            const btQuaternion q = bodies_[i]->getOrientation();
            poses.push_back(
                {{p.x(), p.y(), p.z()}, Quatd(Quatf{q.x(), q.y(), q.z(), q.w()} * inverse(along_capsule(i)))});
        }
        return poses;
    }

private:
    [[nodiscard]] Quatf along_capsule(std::size_t body) const {
        return stage_.physique.blueprint->shapes[body % capsules_.size()].pose.rotation;
    }

    void add_ragdoll(const Assembly& assembly) {
        const Blueprint& blueprint = *assembly.blueprint;
        const std::size_t first = bodies_.size();
        for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
            const Mat3f axes = Mat3f::from(along_capsule(i));
            const Mat3f inertia = inverse(transposed(axes) * blueprint.bodies[i].inverse_inertia * axes);
            btRigidBody& body = *bodies_.emplace_back(
                std::make_unique<btRigidBody>(1 / blueprint.bodies[i].inverse_mass, nullptr, capsules_[i].get(),
                                              btVector3(inertia.x.x, inertia.y.y, inertia.z.z)));
            const BodyState& state = assembly.bodies[i];
            body.setCenterOfMassTransform(to_bullet(Rigidf{Vec3f(state.position), state.rotation * along_capsule(i)}));
            body.setLinearVelocity(to_bullet(state.velocity));
            body.setFriction(std::sqrt(blueprint.bodies[i].friction));
            body.setActivationState(DISABLE_DEACTIVATION);
            body.setFlags(0);
            for (std::size_t other = 0; other < i; ++other) {
                if (stage_.collide(int(i), int(other))) continue;
                body.setIgnoreCollisionCheck(bodies_[first + other].get(), true);
                bodies_[first + other]->setIgnoreCollisionCheck(&body, true);
            }
            world_.addRigidBody(&body);
        }
        for (std::size_t j = 0; j < assembly.joints.size(); ++j)
            add_joint(assembly.joints[j], blueprint.joints[j], first);
    }

    void add_joint(const JointState& joint, const Blueprint::Link& link, std::size_t first) {
        // Bullet's hinges turn about Z.
        const Quatf axis = link.kind == JointKind::hinge ? Quatf::between({0, 0, 1}, {1, 0, 0}) : Quatf{};
        const auto frame = [&](std::size_t body, const Vec3f& anchor, const Quatf& turn) {
            return to_bullet(Rigidf{{}, inverse(along_capsule(body))} * Rigidf{anchor, turn * axis});
        };
        const btTransform parent = frame(link.parent, joint.parent_anchor, joint.parent_frame);
        const btTransform child = frame(link.child, joint.child_anchor, joint.child_frame);
        btRigidBody &a = *bodies_[first + link.parent], &b = *bodies_[first + link.child];
        if (link.kind == JointKind::hinge) {
            auto hinge = std::make_unique<btHingeConstraint>(a, b, parent, child);
            hinge->setLimit(-joint.twist_limit, joint.twist_limit);
            joints_.push_back(std::move(hinge));
        } else {
            auto ball = std::make_unique<btConeTwistConstraint>(a, b, parent, child);
            ball->setLimit(joint.swing_limit, joint.swing_limit, joint.twist_limit);
            joints_.push_back(std::move(ball));
        }
        world_.addConstraint(joints_.back().get());
    }

    const Stage& stage_;
    int rate_;
    int frame_ = 0;
    btTriangleMesh mesh_;
    std::unique_ptr<btBvhTriangleMeshShape> ground_shape_;
    std::unique_ptr<btRigidBody> ground_;
    std::vector<std::unique_ptr<btCapsuleShape>> capsules_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btTypedConstraint>> joints_;
    /// Pools large enough that contacts never fall back on the heap.
    btDefaultCollisionConfiguration configuration_{[] {
        btDefaultCollisionConstructionInfo pools;
        pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize = 200000;
        return pools;
    }()};
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Engine> make_bullet(const Stage& stage, const Tuning& tuning) {
    return std::make_unique<BulletEngine>(stage, tuning);
}

}  // namespace welter::bench
