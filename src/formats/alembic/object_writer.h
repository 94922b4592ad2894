#pragma once

#include "formats/alembic/attribute_writer.h"

namespace welter::alembic {

/// An object's properties once they are in the file. The object itself follows its children.
struct WrittenProperties {
    Written compound;
    std::vector<Written> face_sets;
};

/// The properties of one object, in its schema. Different objects may be sampled on different threads.
class ObjectWriter {
public:
    ObjectWriter(const Scene& scene, ObjectId id, const Sampling& sampling);

    /// Encodes sample `index`; they come in order. Its samples must be stored before the next call.
    void sample(std::uint32_t index, double time, Encoder& encoder, std::vector<Pending>& pending);
    /// `children` are the names that a face set must not take.
    [[nodiscard]] WrittenProperties finish(ArchiveWriter& archive, std::span<const ObjectId> children);

private:
    [[nodiscard]] Track& track(const Description& description);
    void sample_visibility(double time, const Outbox& outbox);
    void sample_transform(double time, const Outbox& outbox);
    void sample_mesh(double time, const Outbox& outbox);
    void sample_points(double time, const Outbox& outbox);
    void sample_camera(double time, const Outbox& outbox);
    void add_positions(const Description& description, const Array<Vec3f>& positions, const Array<Vec3f>& velocities,
                       const Outbox& outbox);
    void finish_transform(ArchiveWriter& archive, std::vector<Written>& schema) const;

    const Scene& scene_;
    ObjectId id_;
    Sampling sampling_;
    /// The same, unless only the visibility changes.
    Sampling data_sampling_;
    std::list<Track> tracks_;
    std::unique_ptr<Track> visibility_;
    AttributeWriter attributes_;
    std::map<std::string, Track> face_sets_;
    /// A transform's first matrix, and a bit for each channel that has differed from it.
    Array<double> first_channels_;
    std::uint16_t changed_channels_ = 0;
};

/// The metadata of an object of that kind.
[[nodiscard]] const std::string& object_metadata(ObjectKind kind);

}  // namespace welter::alembic
