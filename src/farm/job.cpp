#include "farm/job.h"

#include <fmt/format.h>

namespace welter::farm {
namespace {

template <class T, class U>
concept Is = std::same_as<std::remove_const_t<T>, U>;

// Each lists its fields once, for both directions.
auto fields_of(Is<ShotOverrides> auto& from) {
    auto& [set, frames, layers, store, reuse, library, text] = from;
    return std::tie(set, frames, layers, store, reuse, library, text);
}
auto fields_of(Is<Job> auto& job) { return std::tie(job.shot, job.overrides, job.layer, job.order, job.comment); }
auto fields_of(Is<StaleAgent> auto& agent) { return std::tie(agent.name, agent.frame, agent.reason, agent.by); }
auto fields_of(Is<Reuse> auto& from) {
    auto& [is_total, takes, reasons, agent_frames, simulated, agents, frames, stale, removed] = from;
    return std::tie(is_total, takes, reasons, agent_frames, simulated, agents, frames, stale, removed);
}
auto fields_of(Is<Outcome> auto& of) {
    return std::tie(of.status, of.error, of.warnings, of.answer, of.reuse, of.seconds);
}

template <class T>
void pack(ByteWriter& out, const T& value) {
    if constexpr (requires { value.native(); }) {
        out.put_list(value.native());
    } else if constexpr (requires { value.size(); }) {
        out.put(std::uint64_t(value.size()));
        for (const auto& item : value) pack(out, item);
    } else if constexpr (requires { value.has_value(); }) {
        out.put(value.has_value());
        if (value) pack(out, *value);
    } else if constexpr (requires { fields_of(value); }) {
        std::apply([&](const auto&... fields) { (pack(out, fields), ...); }, fields_of(value));
    } else {
        out.put(value);
    }
}

template <class T>
void unpack(ByteReader& in, T& value) {
    if constexpr (requires { value.native(); }) {
        value = in.get_string();
    } else if constexpr (requires { value.size(); }) {
        for (auto count = in.get<std::uint64_t>(); count > 0; --count) {
            value.push_back({});
            unpack(in, value.back());
        }
    } else if constexpr (requires { value.has_value(); }) {
        if (in.get<bool>()) value = in.get<typename T::value_type>();
    } else if constexpr (requires { fields_of(value); }) {
        std::apply([&](auto&... fields) { (unpack(in, fields), ...); }, fields_of(value));
    } else {
        value = in.get<T>();
    }
}

template <class T>
Bytes with_version(const T& value) {
    ByteWriter out;
    out.put_list(std::string_view(WELTER_VERSION));
    pack(out, value);
    return out.take();
}

template <class T>
T of_this_version(std::span<const std::byte> bytes) {
    ByteReader in(bytes, {"a job of the farm"});
    if (const std::string version = in.get_string(); version != WELTER_VERSION) {
        throw InputError({}, fmt::format("the farm has welter {} and welter {}; give all its machines the same one",
                                         version, WELTER_VERSION));
    }
    T value;
    unpack(in, value);
    return value;
}

}  // namespace

Bytes bytes_of(const Job& job) { return with_version(job); }
Bytes bytes_of(const Outcome& outcome) { return with_version(outcome); }
Job read_job(std::span<const std::byte> bytes) { return of_this_version<Job>(bytes); }
Outcome read_outcome(std::span<const std::byte> bytes) { return of_this_version<Outcome>(bytes); }

}  // namespace welter::farm
