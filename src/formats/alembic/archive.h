#pragma once

#include <map>
#include <optional>

#include "formats/alembic/ogawa_reader.h"

namespace welter::alembic {

/// Where a property's samples are. The default is one that the file lacks.
struct Property {
    Ref group = empty_group;
    /// Of every sample. Empty if all are equal.
    Array<double> times;
    /// Samples before the first of these repeat sample 0, and those after the last repeat that. They are not stored.
    std::uint32_t first_changed = 0;
    std::uint32_t last_changed = 0;
    std::uint32_t sampling = 0;
    std::uint32_t sample_count = 0;
    Form form = Form::compound;
    Pod pod = Pod::boolean;
    /// Values in one element.
    std::uint8_t extent = 0;

    [[nodiscard]] bool has_samples() const { return form != Form::compound; }
    [[nodiscard]] bool changes() const { return !times.empty(); }
};

struct NamedProperty {
    std::string name;
    std::string metadata;
    Property property;
};

struct ObjectHeader {
    std::string name;
    std::string metadata;
    Ref group = empty_group;
};

/// Reads the headers of an archive's objects and properties, on one thread. Throws Damage at a bad one, and once it
/// has read far more than the file holds, which only references that repeat can cause.
class Archive {
public:
    explicit Archive(const OgawaReader& file);

    [[nodiscard]] Ref top() const { return top_; }
    [[nodiscard]] std::vector<ObjectHeader> children(Ref object);
    /// The compound that holds all of an object's properties.
    [[nodiscard]] Property properties(Ref object) const;
    /// Those that are compounds or have samples. None if `compound` is no compound.
    [[nodiscard]] std::vector<NamedProperty> members(const Property& compound);
    /// Of every sample, even if all are equal. Empty where such times are unsound, which does no harm.
    [[nodiscard]] Array<double> stated_times(const Property& property);
    /// The times that are in either list.
    [[nodiscard]] Array<double> merged(const Array<double>& a, const Array<double>& b);

private:
    struct Sampling {
        double period = 1;
        std::vector<double> times;
    };
    class Cursor;

    void spend(std::uint64_t bytes);
    [[nodiscard]] Bytes blob(Ref ref);
    [[nodiscard]] std::string metadata(Cursor& cursor, unsigned index, std::size_t width);
    [[nodiscard]] std::optional<NamedProperty> read_header(Cursor& cursor, Ref group);
    [[nodiscard]] Array<double> times(std::uint32_t sampling, std::uint32_t count);

    const OgawaReader& file_;
    std::uint64_t allowance_;
    Ref top_ = empty_group;
    std::vector<Sampling> samplings_;
    std::vector<std::string> metadata_{""};
    std::map<std::pair<std::uint32_t, std::uint32_t>, Array<double>> times_, stated_times_;
    /// The keys stay valid because every list that an archive hands out is kept in one of these maps.
    std::map<std::pair<const double*, const double*>, Array<double>> merged_;
};

/// The member of that name, or a property that the file lacks.
[[nodiscard]] const NamedProperty& find_member(const std::vector<NamedProperty>& members, std::string_view name);

}  // namespace welter::alembic
