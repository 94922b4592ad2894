#include "solvers/soft/contacts.h"

namespace welter::soft {
namespace {

Contact contact_at(std::uint32_t point, const Hit& hit, bool is_through, double gap) {
    return {
        point, hit.triangle, hit.weights, is_through ? -hit.away : hit.away, is_through ? -hit.distance : hit.distance,
        gap};
}

std::vector<Contact> with_allowances(std::vector<Contact> contacts) {
    for (Contact& contact : contacts) contact.allowance = std::max(0.0, contact.gap - contact.distance);
    return contacts;
}

/// The search for one probe after another.
class Finder {
public:
    explicit Finder(const Search& search)
        : search_(search), own_(search.own), other_(search.other), is_self_(&own_ == &other_) {
        if (!is_self_ || !own_.is_solid) return;
        std::ignore = normal_at(0);
        for (std::uint32_t i = 0; i < own_.triangles.size(); ++i) faces_.push_back(normalized(own_.area(i, 0)));
    }

    void find(std::uint32_t point, std::span<const Contact> old, bool is_solved, std::vector<Contact>& found) {
        // Until a solve has kept the probe on its side, only the start of the step can tell which that is.
        const double share = is_solved && !old.empty() ? 1 : 0;
        const Contact* deepest = nullptr;
        double depth = 0;
        for (const Contact& contact : old) {
            const double distance = is_solved ? plane_distance(contact) : contact.distance;
            if (distance <= -depth) std::tie(deepest, depth) = std::pair(&contact, -distance);
        }
        const auto keep_old = [&] {
            for (const Contact& contact : old) found.emplace_back(contact).distance = plane_distance(contact);
        };
        if (is_solved && deepest != nullptr && depth > deepest->allowance + search_.hull.spacing / 2) return keep_old();

        const double sure = search_.gap + search_.slack + depth;
        const Vec3d &from = own_.start[point], &to = own_.end[point];
        other_.gather(Boundsd{min(from, to), max(from, to)}.grown(sure), near_);
        if (!faces_.empty())
            std::erase_if(near_, [&](std::uint32_t i) { return dot(normals_[point], faces_[i]) > -0.2; });
        if (is_self_ && search_.hull.skin)
            std::erase_if(near_, [&](std::uint32_t i) { return is_same_stretch(point, own_.triangles[i][0]); });
        if (near_.empty()) return;
        const Hit best = best_hit(point, share, sure);
        if (best.distance == infinity) return;
        const bool is_through = other_.is_solid ? best.is_behind() && best.distance <= sure
                                                : deepest != nullptr && dot(best.away, deepest->normal) < -0.5;
        const Contact first =
            contact_at(point, best, is_through,
                       is_self_ ? std::min(search_.gap, length(rest_offset(point, best)) / 2) : search_.gap);
        // Past the middle of something thin, the nearest way out is on the wrong side.
        if (is_solved && deepest != nullptr && is_through && dot(first.normal, deepest->normal) < -0.3)
            return keep_old();

        // Two solids that have crossed would be pushed both ways at once, and knot. They are left to slip apart.
        if (own_.is_solid && !other_.floor && first.distance < -0.3 * search_.hull.spacing &&
            dot(first.normal, normal_at(point)) > -0.25)
            return;

        // An obstacle's prongs only keep out what its faces have not let in.
        const bool is_prong = own_.triangles.empty();
        if (is_prong && first.distance < (old.empty() ? 0 : -search_.hull.spacing / 2)) return;

        const std::size_t start = found.size();
        found.push_back(first);
        if (old.empty() && first.distance < -0.15 * search_.hull.spacing)
            found.back().allowance = first.gap - first.distance;
        if (search_.finds_corners) add_corner(first, share, found);
        for (const Contact& contact : old) {
            const auto likeness = [&](const Contact& other) { return dot(other.normal, contact.normal); };
            Contact& heir = *std::ranges::max_element(std::span(found).subspan(start), {}, likeness);
            heir.allowance = std::max(heir.allowance, contact.allowance);
            if (likeness(heir) < 0.5 || heir.force > contact.force) continue;
            std::tie(heir.force, heir.firmness, heir.slip) = std::tie(contact.force, contact.firmness, contact.slip);
        }
    }

private:
    const Vec3d& normal_at(std::uint32_t point) {
        if (normals_.empty()) {
            normals_ = point_normals(own_.start, own_.triangles);
            for (Vec3d& normal : normals_) normal = normalized(normal);
        }
        return normals_[point];
    }

    [[nodiscard]] double plane_distance(const Contact& contact) const {
        return dot(contact.normal, own_.end[contact.point] - other_.point(contact.triangle, contact.weights, 1));
    }

    /// A skin cannot give, so only parts that are far apart along its strip can be pushed apart.
    [[nodiscard]] bool is_same_stretch(std::uint32_t a, std::uint32_t b) const {
        constexpr int nodes_in_a_fifth = 24;
        return std::abs(int(search_.hull.points[a].nodes[0]) - int(search_.hull.points[b].nodes[0])) < nodes_in_a_fifth;
    }

    [[nodiscard]] Vec3d rest_offset(std::uint32_t point, const Hit& hit) const {
        const Vectors& rest = search_.hull.rest;
        const Triple& t = own_.triangles[hit.triangle];
        return rest[point] - (rest[t[0]] * hit.weights.x + rest[t[1]] * hit.weights.y + rest[t[2]] * hit.weights.z);
    }

    /// Whether a part of its own surface is near only because the body is made so.
    [[nodiscard]] bool is_neighbour(std::uint32_t point, const Hit& hit, double sure) const {
        const Vec3d offset = rest_offset(point, hit);
        if (!own_.is_solid) return length(offset) <= 2 * std::max(hit.distance, search_.gap) + search_.hull.spacing / 2;
        const Vectors& rest = search_.hull.rest;
        const Triple& t = own_.triangles[hit.triangle];
        if (hit.is_behind() && (hit.distance > sure || dot(hit.face, hit.away) > -0.7)) return true;
        // Points that share a node can hardly be pushed apart.
        const std::vector<Stencil>& points = search_.hull.points;
        const auto shares = [&](std::uint32_t corner) {
            return std::ranges::find_first_of(points[point].nodes, points[corner].nodes) != points[point].nodes.end();
        };
        if (std::ranges::any_of(t, shares)) return true;
        const bool faced_it =
            dot(normalized(offset, {}), normalized(cross(rest[t[1]] - rest[t[0]], rest[t[2]] - rest[t[0]]))) > 0.5;
        return length(offset) <= (faced_it ? 1e-3 * search_.hull.spacing : 4 * hit.distance + 2 * search_.hull.spacing);
    }

    Hit best_hit(std::uint32_t point, double share, double sure) {
        // The tree's order depends on its past, and near ties must fall the same way after a resume.
        std::ranges::sort(near_);
        hits_.clear();
        Hit best;
        for (const std::uint32_t triangle : near_) {
            const Hit& hit = hits_.emplace_back(other_.hit(triangle, own_.point(point, share), share));
            if (hit.is_better_than(best) && !(is_self_ && is_neighbour(point, hit, sure))) best = hit;
        }
        return best;
    }

    /// The nearest face that rises in front of the first contact's plane, as a wall does from a floor.
    void add_corner(const Contact& first, double share, std::vector<Contact>& found) const {
        if (other_.floor) return;
        const Vec3d foot = other_.point(first.triangle, first.weights, share);
        const Hit* best = nullptr;
        for (const Hit& hit : hits_) {
            if (!hit.is_interior || dot(hit.away, first.normal) > 0.9 || (other_.is_solid && hit.is_behind())) continue;
            const auto rises = [&](std::uint32_t corner) {
                return dot(other_.point(corner, share) - foot, first.normal) > search_.gap + search_.slack / 8;
            };
            if (std::ranges::any_of(other_.triangles[hit.triangle], rises) &&
                (best == nullptr || hit.distance < best->distance))
                best = &hit;
        }
        if (best != nullptr) found.push_back(contact_at(first.point, *best, false, first.gap));
    }

    const Search& search_;
    const Surface &own_, &other_;
    bool is_self_;
    Vectors normals_;
    /// Of a solid that looks for itself, where only faces that are turned towards each other can meet.
    Vectors faces_;
    std::vector<std::uint32_t> near_;
    std::vector<Hit> hits_;
};

}  // namespace

std::vector<Contact> Search::again(std::span<const Contact> old, bool is_solved) const {
    std::vector<Contact> found;
    Finder finder(*this);
    for (const std::uint32_t point : hull.probes) {
        const std::size_t count =
            std::ranges::find_if(old, [&](const Contact& contact) { return contact.point != point; }) - old.begin();
        if (!pins[point]) finder.find(point, old.first(count), is_solved, found);
        old = old.subspan(count);
    }
    return found;
}

std::vector<Contact> Search::at_first(bool other_faces_out) const {
    std::vector<Contact> found = again({}, false);
    if (own.triangles.empty()) return with_allowances(std::move(found));
    const auto side = [&](const Contact& contact) {
        const Hit hit = other.hit(contact.triangle, own.start[contact.point], 0);
        return !hit.is_interior || hit.distance > gap + slack ? 0 : hit.is_behind() ? -1 : 1;
    };
    const bool has_behind = std::ranges::count(found, -1, side) > 0;
    const bool is_crossed =
        has_behind && (other.is_solid || (other_faces_out && std::ranges::count(found, 1, side) > 0));
    if (&own != &other && (is_crossed || other.floor)) {
        found.clear();
        for (const std::uint32_t point : hull.probes) {
            const Vec3d& place = own.start[point];
            if (pins[point] || (other.is_solid && !other.may_meet(Boundsd{place, place}.grown(gap + slack)))) continue;
            const Hit hit = other.nearest(place, 0, gap + slack);
            const bool is_through = dot(hit.face, hit.away) < -0.7;
            if (is_through || hit.distance <= gap + slack) found.push_back(contact_at(point, hit, is_through, gap));
        }
    }
    return with_allowances(std::move(found));
}

Vec3d Search::way_out(const Vec3d& place, double share, const Contact* beside) const {
    const double least = gap / 2,
                 reach = least + hull.spacing + (beside != nullptr ? std::max(0.0, -beside->distance) : 0);
    if (!other.may_meet(Boundsd{place, place}.grown(least + (other.floor ? 0 : reach)))) return {};
    // Only a probe knows its side of a sheet.
    if (!other.is_solid && beside == nullptr) return {};
    const Hit hit = other.nearest(place, share, reach / 3, other.floor ? infinity : reach);
    if (hit.distance == infinity) return {};
    const bool is_through = other.is_solid ? hit.is_behind() : dot(hit.away, beside->normal) < -0.5 && hit.is_interior;
    const double depth = least - (is_through ? -hit.distance : hit.distance);
    return depth > 0 ? hit.away * (is_through ? -depth : depth) : Vec3d{};
}

}  // namespace welter::soft
