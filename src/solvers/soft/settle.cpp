#include "solvers/soft/settle.h"

#include "solvers/soft/minimize.h"

namespace welter::soft {
namespace {

class Balance : public Objective {
public:
    Balance(const Body& body, Vectors targets, const std::vector<double>& follow)
        : body_(body), targets_(std::move(targets)) {
        // What has no spring gets one of 1 Hz, to stay about where it is.
        for (std::size_t i = 0; i < follow.size(); ++i) {
            springs_.push_back(squared(2 * pi) * (body.masses[i] + body.tied_masses[i] * squared(follow[i])));
            enough += springs_.back() * squared(1e-3 * body.hull.spacing);
        }
    }

    double evaluate(const Vectors& at, Vectors& gradient) override {
        double energy = 0;
        for (std::size_t i = 0; i < at.size(); ++i) {
            gradient[i] = (at[i] - targets_[i]) * springs_[i];
            energy += dot(gradient[i], at[i] - targets_[i]) / 2;
        }
        return energy + body_.material->energy(at, gradient);
    }
    void precondition(Vectors& values) override { body_.material->solve(values); }
    bool renew(const Vectors& at, int iteration) override {
        if (iteration > 0) return false;
        std::vector<Mat3d> extra(at.size());
        std::ranges::transform(springs_, extra.begin(), [](double spring) { return Mat3d{} * spring; });
        body_.material->factor(at, extra);
        return true;
    }

    double enough = 0;

private:
    const Body& body_;
    Vectors targets_;
    std::vector<double> springs_;
};

}  // namespace

Vectors settled(const Body& body, Vectors start, const std::vector<double>& follow) {
    Balance balance(body, start, follow);
    minimize(balance, start, balance.enough, 200);
    return start;
}

}  // namespace welter::soft
