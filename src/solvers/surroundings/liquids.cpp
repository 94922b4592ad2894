#include "solvers/surroundings/liquids.h"

#include <map>

#include "solvers/surroundings/liquid_sample.h"

namespace welter {

struct Liquids::Track {
    LiquidSource source;
    ObjectId object = no_object;
    std::vector<double> times;
    /// Those that have been read, so that going back a few frames reads nothing again.
    std::map<LiquidSample::Span, std::shared_ptr<const LiquidSample>> kept;
    const LiquidSample* present = nullptr;

    void set_time(double time, std::size_t spare_bytes) {
        constexpr std::size_t most_kept = 34;
        const LiquidSample::Span span = LiquidSample::span_at(*source.scene, object, times, time);
        if (!kept.contains(span)) kept.emplace(span, std::make_shared<const LiquidSample>(source, object, span));
        present = kept.at(span).get();
        while (kept.size() > 1 + std::min(most_kept, spare_bytes / (1 + present->bytes()))) {
            const LiquidSample::Span earliest = kept.begin()->first, latest = kept.rbegin()->first;
            const bool drops_first =
                latest == span || (earliest != span && span.time - earliest.time >= latest.time - span.time);
            kept.erase(drops_first ? earliest : latest);
        }
    }
};

Liquids::Liquids(std::span<const LiquidSource> sources) {
    for (const LiquidSource& source : sources) {
        for (const ObjectId id : liquid_objects(*source.scene))
            tracks_.push_back({source, id, LiquidSample::times_of(*source.scene, id)});
    }
}

Liquids::~Liquids() = default;

void Liquids::set_step(const Moment& moment) {
    constexpr std::size_t spare_bytes = std::size_t(256) << 20;
    moment_ = moment;
    for (Track& track : tracks_) track.set_time(moment.time, spare_bytes / tracks_.size());
}

bool Liquids::may_reach(const Boundsd& box) const {
    return std::ranges::any_of(tracks_, [&](const Track& track) { return track.present->may_reach(box); });
}

Wetness Liquids::at(const Vec3d& point, double half_height) const {
    const auto rank = [](const Wetness& w) {
        return std::tie(w.share, w.density, w.velocity.x, w.velocity.y, w.velocity.z, w.has_waterline);
    };
    Wetness wettest;
    for (const Track& track : tracks_) {
        const Wetness own = track.present->at(point, half_height, moment_.time);
        if (rank(own) > rank(wettest)) wettest = own;
    }
    wettest.velocity = wettest.velocity / moment_.time_scale;
    return wettest;
}

}  // namespace welter
