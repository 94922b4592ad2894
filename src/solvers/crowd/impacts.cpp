#include "solvers/crowd/impacts.h"

#include <map>

namespace welter {

std::vector<ImpactWatch::Impact> ImpactWatch::find(const Assembly& assembly, const Sweep& sweep, const Moment& moment,
                                                   double least_speed) {
    constexpr double quiet_time = 0.25;
    constexpr float louder = 1.5F;
    std::erase_if(echoes_, [&](const Echo& echo) { return echo.end <= moment.time; });
    const auto source_of = [&](std::uint16_t body) {
        const Linkage& linkage = *assembly.linkage;
        return std::uint32_t(assembly.blueprint->bodies[body].part) << 16 |
               linkage.trees[linkage.bodies[body].tree].bodies.front();
    };
    std::map<std::uint32_t, const Contact*> hardest;
    for (const std::vector<Contact>* contacts : {&sweep.body_contacts, &sweep.surface_contacts}) {
        for (const Contact& contact : *contacts) {
            if (contact.blow < least_speed) continue;
            const std::uint32_t source = source_of(contact.first_body);
            if (contact.partner == assembly.key && source_of(contact.second_body) == source) continue;
            const Contact*& known = hardest[source];
            if (known == nullptr || contact.blow > known->blow) known = &contact;
        }
    }
    std::vector<Impact> impacts;
    for (const auto& [source, contact] : hardest) {
        const auto echo = std::ranges::find(echoes_, source, &Echo::source);
        if (echo != echoes_.end() && contact->blow < louder * echo->speed) continue;
        (echo != echoes_.end() ? *echo : echoes_.emplace_back()) = {moment.time + quiet_time, source, contact->blow};
        const Vec3f arm = contact->first_point - contact->normal * contact->first_radius;
        impacts.push_back(
            {contact->first_body, assembly.bodies[contact->first_body].position + Vec3d(arm), contact->blow});
    }
    return impacts;
}

}  // namespace welter
