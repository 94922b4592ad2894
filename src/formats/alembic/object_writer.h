#pragma once

#include "formats/alembic/attribute_writer.h"

namespace welter::alembic {

/// An object's properties once they are in the file. The object itself follows its children.
struct WrittenProperties {
    Written compound;
    /// The object's, which names its schema.
    const std::string* metadata = nullptr;
    std::vector<Written> face_sets;
};

/// A sampling and its times.
struct Clock {
    Sampling sampling;
    Array<double> times;
};

/// The properties of one object, in its schema. Different objects may be sampled on different threads.
class ObjectWriter {
public:
    /// `sampling` is that of the calls to `sample`. The object's matrix, lens or shape is written at the times of
    /// `data`.
    ObjectWriter(const Scene& scene, ObjectId id, const Sampling& sampling, const Clock& data);

    /// Encodes sample `index`; they come in order. Its samples must be stored before the next call.
    void sample(std::uint32_t index, double time, Encoder& encoder, std::vector<Pending>& pending);
    /// `children` are the names that a face set must not take.
    [[nodiscard]] WrittenProperties finish(ArchiveWriter& archive, std::span<const ObjectId> children);

private:
    struct SetTrack {
        Track faces;
        bool is_exclusive = true;
    };

    [[nodiscard]] Sampling attribute_sampling() const;
    [[nodiscard]] Track& track(const Description& description);
    void sample_visibility(double time, const Outbox& outbox);
    void sample_data(double time, const Outbox& outbox);
    void sample_transform(double time, const Outbox& outbox);
    void sample_mesh(double time, const Outbox& outbox);
    void sample_points(double time, const Outbox& outbox);
    void sample_camera(double time, const Outbox& outbox);
    void sample_curves(double time, const Outbox& outbox);
    void add_subdivision(const Subdivision& rules, const Outbox& outbox);
    template <class T>
    void add_if_any(const Description& description, const Array<T>& values, const Outbox& outbox);
    void add_positions(const Description& description, const Array<Vec3f>& positions, const Array<Vec3f>& velocities,
                       const Outbox& outbox);
    void finish_transform(ArchiveWriter& archive, std::vector<Written>& schema) const;

    const Scene& scene_;
    ObjectId id_;
    Sampling sampling_;
    Clock data_;
    std::uint32_t next_data_ = 0;
    std::list<Track> tracks_;
    std::unique_ptr<Track> visibility_;
    AttributeWriter attributes_;
    std::map<std::string, SetTrack> face_sets_;
    bool is_subdivided_ = false;
    Array<std::string> film_operations_;
    /// A transform's first matrix, and a bit for each channel that has differed from it.
    Array<double> first_channels_;
    std::uint16_t changed_channels_ = 0;
    /// In the latest sample, and in all.
    bool inherits_ = true;
    bool always_inherits_ = true;
};

}  // namespace welter::alembic
