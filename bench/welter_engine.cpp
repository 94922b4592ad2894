#include "engine.h"
#include "solvers/crowd/crowd.h"

namespace welter::bench {
namespace {

class WelterEngine : public Engine {
public:
    explicit WelterEngine(const Stage& stage) : stage_(stage), crowd_(stage.crowd) {}

    void advance() override { crowd_.advance(); }

    [[nodiscard]] std::vector<Rigidd> poses() const override {
        std::vector<Rigidd> poses;
        for (std::size_t agent = 0; agent < stage_.assemblies.size(); ++agent) {
            const PuppetPose pose = crowd_.pose(agent);
            for (std::size_t i = 0; i < pose.joints.size(); ++i) {
                poses.push_back(Rigidd{pose.origin, {}} * (pose.joints[i] * stage_.physique.in_joint[i]).as<double>());
            }
        }
        return poses;
    }

private:
    const Stage& stage_;
    Crowd crowd_;
};

}  // namespace

std::unique_ptr<Engine> make_welter(const Stage& stage, const Tuning& /*unused*/) {
    return std::make_unique<WelterEngine>(stage);
}

}  // namespace welter::bench
