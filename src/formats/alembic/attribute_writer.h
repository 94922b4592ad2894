#pragma once

#include <list>
#include <map>

#include "formats/alembic/encoder.h"
#include "scene/scene.h"

namespace welter::alembic {

/// A sample that is encoded and waits for its turn to be stored.
struct Pending {
    Track* track = nullptr;
    Sample sample;
    std::uint32_t index = 0;
    Sampling sampling;
};

/// Where the samples of one time go.
struct Outbox {
    Encoder& encoder;
    std::vector<Pending>& pending;
    std::uint32_t index = 0;
    Sampling sampling;

    void add(Track& track, Sample sample) const { pending.push_back({&track, std::move(sample), index, sampling}); }
};

/// The attributes of one object. Each keeps the type that it first had, and is empty at times when it has another.
class AttributeWriter {
public:
    void add(const std::vector<Attribute>& attributes, const Array<std::int32_t>& face_sizes, ObjectKind kind,
             const Outbox& outbox);
    /// Adds each where it belongs: among or under the members of the object's `schema`, or `beside` that.
    void finish(ArchiveWriter& archive, const Sampling& sampling, bool is_subdivided, std::vector<Written>& schema,
                std::vector<Written>& beside);

private:
    struct Entry {
        /// With "/" after each compound that it is in.
        std::string name;
        int width = 1;
        bool is_standard = false;
        /// As it was read, if it is written so. A list of that form may then have any length.
        AttributeForm form;
        /// Null unless it is indexed.
        const Description* compound = nullptr;
        Track values;
        Track indices;
        std::uint32_t next_index = 0;
    };
    Entry& entry_for(const Attribute& attribute, ObjectKind kind, Encoder& encoder);

    std::list<Entry> entries_;
    std::map<std::string_view, Entry*> by_name_;
};

}  // namespace welter::alembic
